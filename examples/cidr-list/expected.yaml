apiVersion: example.com/v1
kind: CidrAddresses
metadata:
  name: office
data:
  addresses:
  - 203.0.113.0/24
  - 198.51.100.7/32
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    nginx.ingress.kubernetes.io/whitelist-source-range: 203.0.113.0/24,198.51.100.7/32
spec:
  defaultBackend:
    service:
      name: web
      port:
        number: 80
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: LoadBalancer
  ports:
  - port: 80
  loadBalancerSourceRanges:
  - 203.0.113.0/24
  - 198.51.100.7/32
