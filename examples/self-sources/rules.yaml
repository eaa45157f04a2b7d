# Labels each Deployment with its own image tag, and turns each match expression's
# valuesString into its own list. `optional` lets a second run find the strings gone.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: self-sources
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- source:
    self: true
    fieldPath: spec.template.spec.containers.0.image.tag
  targets:
  - select: {kind: Deployment}
    fieldPaths: [metadata.labels.version]
    options: {create: true}
- source:
    self: true
    fieldPath: spec.generators.*.clusters.selector.matchExpressions.*.valuesString
    options: {delimiter: ",", optional: true}
  targets:
  - select: {kind: ApplicationSet}
    fieldPaths: [spec.generators.*.clusters.selector.matchExpressions.*.values]
    options: {create: true}
- sourceValue: null
  targets:
  - select: {kind: ApplicationSet}
    fieldPaths: [spec.generators.*.clusters.selector.matchExpressions.*.valuesString]
