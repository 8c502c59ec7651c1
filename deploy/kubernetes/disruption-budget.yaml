apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: flash-sale
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: flash-sale }
