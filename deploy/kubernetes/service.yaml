apiVersion: v1
kind: Service
metadata:
  name: flash-sale
spec:
  selector: { app.kubernetes.io/name: flash-sale }
  ports:
    - { name: http, port: 80, targetPort: http }
