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

- name: aliases and merge keys follow by default
  input: |
    kind: A
    metadata: {name: a}
    base: &base {port: &port 80}
    probe: *port
    web: {<<: *base}
  rules: |
    - sourceValue: 81
      targets: [{select: {}, fieldPaths: ["base.port"]}]
  changes: [["80", "81"]]
  hosts: false

- name: a selector does not follow unasked
  input: &workload |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a, labels: &labels {app: a}}
    spec: {selector: {matchLabels: *labels}}
  rules: |
    - sourceValue: b
      targets: [{select: {}, fieldPaths: ["metadata.labels.app"]}]
  error: [selector, followAliases]
  hosts: false

- name: a selector follows when asked
  input: *workload
  rules: |
    - sourceValue: b
      targets: [{select: {}, fieldPaths: ["metadata.labels.app"], options: {followAliases: true}}]
  changes: [["app: a", "app: b"]]
  hosts: false
