# Needs a Secret named flash-sale with DATABASE_URL, REDIS_URL and the JWT_ settings.
# See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - report.yaml

images:
  - name: flash-sale
    newName: registry.example.com/flash-sale
    newTag: 0.1.0

# Any setting of .env.example that is not secret. A change here rolls the replicas.
configMapGenerator:
  - name: flash-sale
    literals:
      - SHOP_TIME_ZONE=UTC
      # The CronJob runs the report.
      - REPORT_SCHEDULE=false
      - METRICS_PORT=9464
      # Time for the ingress and every node to drop a pod that is stopping.
      - DRAIN_SECONDS=10
      # Narrow this to your ingress if buyers, too, come from private addresses.
      - TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
