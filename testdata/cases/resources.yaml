# Null at the path `.` deletes whole resources.

- name: a resource goes with its separator and its own comments
  input: &three |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: first
    ---
    # Only for tests.
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: second # or so
    ---
    # Stays.
    apiVersion: v1
    kind: Namespace
    metadata:
      name: third
  rules: |
    - sourceValue: null
      targets: [{select: {name: second}, fieldPaths: [.], options: {optional: true}}]
  changes:
  - ["---\n# Only for tests.\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: second # or so\n", ""]

- name: the first takes the separator after it
  input: *three
  rules: |
    - sourceValue: null
      targets: [{select: {name: first}, fieldPaths: [., data.a], options: {optional: true}}]
  changes: [["apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: first\n---\n", ""]]

- name: later rules do not see it
  input: *three
  rules: |
    - sourceValue: null
      targets: [{select: {name: third}, fieldPaths: [.]}]
    - source: {name: third}
      targets: [{select: {name: first}, fieldPaths: [data.a], options: {create: true}}]
  error: ["name: third"]
  never: [Namespace/third]

- name: a value that turns out to be null deletes too
  input: *three
  rules: |
    - source: {name: absent, fieldPath: data.a, options: {default: null}}
      targets: [{select: {kind: Namespace}, fieldPaths: [.], options: {optional: true}}]
  changes: [["---\n# Stays.\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: third\n", ""]]

- name: the selector must name something
  input: *three
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [.]}]
  error: [names nothing]

- name: also for a value that turns out to be null
  input: *three
  rules: |
    - source: {name: absent, fieldPath: data.a, options: {default: null}}
      targets: [{select: {file: "**"}, fieldPaths: [.]}]
  error: [names nothing]

- name: a search that ends at the root deletes no resource
  input: *three
  rules: |
    - sourceValue: null
      targets: [{select: {name: third}, fieldPaths: ["[if kind=Namespace]"]}]
  error: [use the path .]
