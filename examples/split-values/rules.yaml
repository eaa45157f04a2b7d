# Splits "staging,prod" into the values of a selector.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: split-values
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- source:
    kind: ConfigMap
    name: settings
    fieldPath: data.environments
    options: {delimiter: ","}
  targets:
  - select: {kind: NetworkPolicy}
    fieldPaths:
    - spec.ingress.0.from.0.namespaceSelector.matchExpressions.[key=environment].values
