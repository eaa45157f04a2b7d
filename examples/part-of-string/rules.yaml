# Fills a placeholder, and replaces the registry of every image.
# `optional` keeps a second run, which finds no placeholder, from warning.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: part-of-string
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: krm-replace
replacements:
- sourceValue: prod
  targets:
  - select: {kind: Deployment}
    fieldPaths: [spec.template.spec.containers.*.args.*]
    options: {placeholder: "@ENV@", optional: true}
- sourceValue: mirror.example.net
  targets:
  - select: {kind: Deployment}
    fieldPaths: [spec.template.spec.containers.*.image]
    options: {pattern: "^([^/]+)/"}
