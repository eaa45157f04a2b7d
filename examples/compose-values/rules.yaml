# Builds host:port for a Secret, and an address with /32 for a NetworkPolicy.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: compose-values
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- sources:
    host: {kind: Redis, fieldPath: status.hostName}
    port: {kind: Redis, fieldPath: status.sslPort}
  format: ${host}:${port}
  targets:
  - select: {kind: Secret, name: redis}
    fieldPaths: [data.address]
    options: {create: true, encoding: base64}
- source: {kind: Redis, fieldPath: status.ip}
  format: ${value}/32
  targets:
  - select: {kind: NetworkPolicy}
    fieldPaths: [spec.egress.0.to.0.ipBlock.cidr]
