apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  environments: staging,prod
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-environments
spec:
  podSelector: {}
  ingress:
  - from:
    - namespaceSelector:
        matchExpressions:
        - key: environment
          operator: In
          values:
          - staging
          - prod
