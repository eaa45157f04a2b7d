# Tests, renaming, inserting and flags. The format is described in tests/cases/main.rs.

- name: a renamed key keeps its place and comments
  input: &pod |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels:
        # who is paged
        team: shop # not billing
    spec:
      containers:
      # the main one
      - name: app
        image: app
        args: [--port, "80", --debug, /srv, -v=1, -v=2]
        env: [{name: A, valueFrom: {fieldRef: {fieldPath: a}}}]
        ports: [{containerPort: 53}]
      volumes: [{name: data, emptyDir: {}}]
  rules: |
    - sourceValue: owner
      targets: [{select: {}, fieldPaths: ["metadata.labels.team"], options: {key: true, optional: true}}]
  changes: [[team, owner]]

- name: a renamed label is checked
  input: *pod
  rules: |
    - sourceValue: a b
      targets: [{select: {}, fieldPaths: ["metadata.labels.team"], options: {key: true}}]
  error: [rejects]

- name: a rename cannot take the name away
  input: *pod
  rules: |
    - sourceValue: title
      targets: [{select: {}, fieldPaths: ["metadata.name"], options: {key: true}}]
  error: [metadata.name]

- name: an element has no key
  input: *pod
  rules: |
    - sourceValue: a
      targets: [{select: {}, fieldPaths: ["spec.containers.0"], options: {key: true}}]
  error: [key]

- name: an element goes in above the comment of the next
  input: *pod
  rules: |
    - sourceValue: {name: proxy}
      targets: [{select: {}, fieldPaths: ["spec.containers.0"], options: {insert: before}}]
  changes: [["  # the main", "  - name: proxy\n  # the main"]]

- name: index 0 makes a missing list
  input: *pod
  rules: |
    - sourceValue: {name: wait}
      targets: [{select: {}, fieldPaths: ["spec.initContainers.0"], options: {insert: before, create: true}}]
  changes: [["emptyDir: {}}]", "emptyDir: {}}]\n  initContainers:\n  - name: wait"]]

- name: insert needs an element
  input: *pod
  rules: |
    - sourceValue: a
      targets: [{select: {}, fieldPaths: ["spec.containers"], options: {insert: after}}]
  error: [initContainers.0]

- name: a switch does not take the word after it
  input: *pod
  rules: |
    - sourceValue: false
      targets: [{select: {}, fieldPaths: ["@containers.*.args.--debug"]}]
  changes: [[--debug, --debug=false]]

- name: a flag starts a missing list
  input: *pod
  rules: |
    - sourceValue: 1
      targets: [{select: {}, fieldPaths: ["@containers.*.command.--n"], options: {create: true}}]
  changes: [["53}]", "53}]\n    command:\n    - --n=1"]]

- name: a repeated flag with two values is not written
  input: *pod
  rules: |
    - sourceValue: 3
      targets: [{select: {}, fieldPaths: ["@containers.*.args.-v"]}]
  error: ["[~=^-v="]

- name: a test reads a flag
  input: *pod
  rules: |
    - sourceValue: b
      targets: [{select: {}, fieldPaths: ["@containers.[args.--port=80][no resources].image"]}]
  changes: [["image: app", "image: b"]]

- name: a key that spells a test is that key
  input: |
    kind: A
    metadata: {name: a}
    spec: {no a.b: 1}
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: ["spec.[no a.b]"]}]
  changes: [["1", "2"]]
  hosts: false

- name: a test on a map shows the spelling
  input: *pod
  rules: |
    - sourceValue: a
      targets: [{select: {}, fieldPaths: ["metadata.[name=web].name"]}]
  error: ["[if name=web]"]

- name: where needs a test
  input: *pod
  rules: |
    - sourceValue: a
      targets: [{select: {where: spec.volumes}, fieldPaths: ["metadata.name"]}]
  error: [has spec.volumes]

- name: create says why it stops after a search
  input: *pod
  rules: |
    - sourceValue: a
      targets: [{select: {}, fieldPaths: ["**.[new-key]"], options: {create: true}}]
  error: ["**.PARENT.[new-key]"]

- name: a test that could never hold is an error
  input: *pod
  rules: |
    - sourceValue: a
      targets: [{select: {where: "has @containers.args"}, fieldPaths: [metadata.name]}]
  error: ["@containers.*.args"]

- name: the dots of a flag need no brackets
  input: *pod
  rules: |
    - sourceValue: a
      targets: [{select: {}, fieldPaths: ["@containers.*.args.--log.level"], options: {create: true}}]
  changes: [["-v=2", "-v=2, --log.level=a"]]

- name: an inserted flag brings its value, and one that is there does not
  input: *pod
  rules: |
    - sourceValue: [--admin-port, "80", --port, "81"]
      targets: [{select: {}, fieldPaths: ["@containers.*.args.0"], options: {insert: before}}]
  changes: [["[--port", '[--admin-port, "80", --port']]

- name: a flag is renamed
  input: *pod
  rules: |
    - sourceValue: --listen
      targets: [{select: {}, fieldPaths: ["@containers.*.args.--port"], options: {key: true, optional: true}}]
  changes: [[--port, --listen]]

- name: a flag may hold an image
  input: |
    kind: A
    metadata: {name: a}
    args: [--proxy=a/b:1]
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: ["args.--proxy.tag"], options: {as: image}}]
  changes: [["b:1", "b:2"]]
  hosts: false

- name: a test does not see the annotations of a host
  input: &plain_pod |
    apiVersion: v1
    kind: Pod
    metadata:
      name: shop
    spec: {hostname: a, initContainers: [{name: a}]}
  rules: |
    - sourceValue: b
      targets: [{select: {where: no metadata.annotations}, fieldPaths: [spec.hostname]}]
  changes: [["hostname: a", "hostname: b"]]

- name: text is inserted as the map that a list needs, and a repeated element once
  input: *plain_pod
  rules: |
    - sourceValue: "[{name: b}, {name: b}]"
      targets: [{select: {}, fieldPaths: [spec.initContainers.0], options: {insert: before}}]
  changes: [["[{name: a}]", "[{name: b}, {name: a}]"]]
