# What aliases receive. The format is described in tests/cases/main.rs.

- name: an alias cannot empty a name
  hosts: false
  input: |
    apiVersion: example.com/v1
    kind: Thing
    spec: {n: &n web}
    metadata: {name: *n}
  rules: |
    - sourceValue: ""
      targets: [{select: {}, fieldPaths: [spec.n], options: {followAliases: true}}]
  error: [metadata.name, alias]

- name: a label that follows a number stays a string
  hosts: false
  input: |
    apiVersion: example.com/v1
    kind: Thing
    spec: {size: &size small}
    metadata: {name: a, labels: {size: *size}}
  rules: |
    - sourceValue: 3
      targets: [{select: {}, fieldPaths: [spec.size], options: {followAliases: true, coerce: int}}]
  changes: [[small, "3"], ["*size", '"3"']]
