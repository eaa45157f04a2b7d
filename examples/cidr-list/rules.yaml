# One list of addresses feeds a comma-separated annotation and a list field.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: cidr-list
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- source: {kind: CidrAddresses, name: office, fieldPath: data.addresses}
  targets:
  - select: {kind: Ingress}
    fieldPaths:
    - metadata.annotations.[nginx.ingress.kubernetes.io/whitelist-source-range]
    options: {create: true, delimiter: ","}
  - select: {kind: Service}
    fieldPaths: [spec.loadBalancerSourceRanges]
    options: {create: true}
