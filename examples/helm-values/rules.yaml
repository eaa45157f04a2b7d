# Edits the Helm values inside an Argo CD Application, and keeps their comments.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: helm-values
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- sourceValue: "1.21"
  targets:
  - select: {kind: Application}
    fieldPaths: [spec.source.helm.values.image.tag]
- sourceValue: {enabled: true, hosts: [web.example.com]}
  targets:
  - select: {kind: Application}
    fieldPaths: [spec.source.helm.values.ingress]
    options: {merge: true}
