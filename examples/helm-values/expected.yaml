apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
spec:
  project: default
  destination:
    name: in-cluster
    namespace: web
  source:
    repoURL: https://charts.example.com
    chart: web
    targetRevision: 4.2.0
    helm:
      values: |
        image:
          tag: "1.21" # set by the release job
        ingress:
          enabled: true
          hosts:
          - web.example.com
