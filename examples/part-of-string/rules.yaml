# Fills a placeholder, replaces what a pattern matches, and moves every image to a mirror.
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
    fieldPaths: ["@containers.*.args.*"]
    options: {placeholder: "@ENV@", optional: true}
- sourceValue: warn
  targets:
  - select: {kind: Deployment}
    fieldPaths: ["@containers.*.args.*"]
    options: {pattern: "^--log-level=(.*)"}
- sourceValue: mirror.example.net
  targets:
  - select: {kind: Deployment}
    fieldPaths: ["@images.*.registry"]
