# Exports a database's status to a Service. A port that is not there yet gets a default.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: status-export
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- source:
    kind: DBInstance
    labelSelector: role=primary
    fieldPath: .status.endpoint.address
    options: {optional: true}
  targets:
  - select: {kind: Service, name: db}
    fieldPaths: [spec.externalName]
- source:
    kind: DBInstance
    labelSelector: role=primary
    fieldPath: .status.endpoint.port
    options: {default: 5432}
  targets:
  - select: {kind: Service, name: db}
    fieldPaths: ["spec.ports.[name=sql].port"]
    options: {create: true}
