# Sets an environment variable inline. Kubernetes wants a string there, so 8 becomes "8".
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: set-env
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- sourceValue: 8
  targets:
  - select: {kind: Deployment, name: web}
    fieldPaths: ["@containers.[name=app].env.[name=WORKERS].value"]
