apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    version: "1.10"
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: app
        image: example.com/web:1.10
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  labels:
    version: "2.0"
spec:
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
      - name: app
        image: example.com:5000/worker:2.0
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: apps
spec:
  generators:
  - clusters:
      selector:
        matchExpressions:
        - key: environment
          operator: In
          values:
          - staging
          - prod
        - key: gpu
          operator: Exists
