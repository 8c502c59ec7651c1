apiVersion: batch/v1
kind: CronJob
metadata:
  name: flash-sale-report
spec:
  # A run with no day to close does nothing, so hourly suits every time zone and closing time.
  schedule: '1 * * * *'
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: 3000
      template:
        metadata:
          # Not the replicas' label, which would put this pod behind the Service.
          labels: { app.kubernetes.io/name: flash-sale-report }
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: report
              image: flash-sale
              args: [flash-sale, report]
              envFrom:
                - configMapRef: { name: flash-sale }
                - secretRef: { name: flash-sale }
              resources:
                requests: { cpu: 250m, memory: 256Mi }
                limits: { memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
