# Two edits that the chart has no values for.
apiVersion: krm-replace.dev/v1
kind: Replacements
metadata:
  name: helm-post-renderer
# Helm shows no warnings of a post-renderer that succeeds.
strict: true
replacements:
- sourceValue: mirror.example.com
  targets:
  - select: {}
    fieldPaths: ["@images.*.registry"]
- sourceValue: payments
  targets:
  - select: {}
    fieldPaths: [metadata.labels.team]
    options: {create: true}
