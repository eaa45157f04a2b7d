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
data:
  address: Y2FjaGUuZXhhbXBsZS5uZXQ6NjM4MA==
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
        cidr: 10.0.0.4/32
