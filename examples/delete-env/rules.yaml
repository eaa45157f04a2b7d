# Deletes an environment variable by name, with its comment. DEBUG_PORT stays.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: delete-env
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- sourceValue: null
  targets:
  - select: {kind: Deployment, name: web}
    fieldPaths: ["@containers.[name=app].env.[name=DEBUG]"]
