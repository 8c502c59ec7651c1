apiVersion: apps/v1
kind: Deployment
metadata:
  name: flash-sale
spec:
  replicas: 3
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: flash-sale }
  template:
    metadata:
      labels: { app.kubernetes.io/name: flash-sale }
      annotations: { prometheus.io/scrape: 'true', prometheus.io/port: '9464' }
    spec:
      automountServiceAccountToken: false
      # Or a Service named `metrics` would set METRICS_PORT.
      enableServiceLinks: false
      # DRAIN_SECONDS, then up to ten seconds for open requests, then the workers.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: flash-sale }
      containers:
        - name: flash-sale
          image: flash-sale
          envFrom:
            - configMapRef: { name: flash-sale }
            - secretRef: { name: flash-sale }
          ports:
            - { name: http, containerPort: 3000 }
            - { name: metrics, containerPort: 9464 }
          # No CPU limit: throttling would strike in the one minute that matters.
          resources:
            requests: { cpu: '1', memory: 512Mi }
            limits: { memory: 1Gi }
          startupProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
