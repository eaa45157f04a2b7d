apiVersion: example.com/v1
kind: Redis
metadata:
  name: cache
status:
  hostName: cache.example.net
  sslPort: 6380
  ip: 10.0.0.4
---
apiVersion: v1
kind: Secret
metadata:
  name: redis
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-redis
spec:
  podSelector: {}
  egress:
  - to:
    - ipBlock:
        cidr: 192.0.2.1/32
