# Copies the image tag 1.20 to a label, where it stays the string "1.20".
# Inline, write "1.20" in quotes: kustomize turns a bare 1.20 into 1.2 before any function runs.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: version-label
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- source:
    kind: Deployment
    name: web
    fieldPath: spec.template.spec.containers.[name=app].image.tag
  targets:
  - select: {kind: Deployment, name: web}
    fieldPaths:
    - metadata.labels.[app.kubernetes.io/version]
    - spec.template.metadata.labels.[app.kubernetes.io/version]
    options: {create: true}
