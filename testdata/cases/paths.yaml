# Paths, selectors and deletion. The format is described in tests/cases/main.rs.

- name: a matcher is exact
  input: &pod |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels:
        app.kubernetes.io/name: web
    spec:
      containers:
      - name: app
        image: app:1
        args: [--log=info, serve]
      # Ships the logs.
      - name: app2
        image: shipper:1
      - name: init
  rules: |
    - sourceValue: app:2
      targets: [{select: {kind: Pod}, fieldPaths: ["spec.containers.[name=app].image"]}]
  changes: [["app:1", "app:2"]]

- name: a wildcard skips the elements that lack the field
  input: *pod
  rules: |
    - sourceValue: same
      targets: [{select: {}, fieldPaths: [".spec.containers.*.image"]}]
  changes: [["app:1", same], ["shipper:1", same]]

- name: a pattern with brackets and dots is one segment
  input: *pod
  rules: |
    - sourceValue: shipper:2
      targets: [{select: {kind: Pod}, fieldPaths: ["spec.containers.[name~=^app[0-9].*].image"]}]
  changes: [["shipper:1", "shipper:2"]]

- name: a key with dots, in brackets or escaped
  input: *pod
  rules: |
    - source: {kind: Pod, fieldPath: 'metadata.labels.app\.kubernetes\.io/name'}
      targets: [{select: {kind: Pod}, fieldPaths: ["metadata.labels.[example.com/copy]"], options: {create: true}}]
  changes: [["io/name: web\n", "io/name: web\n    example.com/copy: web\n"]]

- name: a key with dots and no brackets is recognised
  input: *pod
  rules: |
    - sourceValue: x
      targets: [{select: {kind: Pod}, fieldPaths: [metadata.labels.app.kubernetes.io/name], options: {create: true}}]
  error: ["[app.kubernetes.io/name]"]

- name: a dash reads the last element
  input: *pod
  rules: |
    - source: {kind: Pod, fieldPath: spec.containers.-.name}
      targets: [{select: {kind: Pod}, fieldPaths: [spec.hostname], options: {create: true}}]
  changes: [["  - name: init\n", "  - name: init\n  hostname: init\n"]]

- name: create makes the index one past the end, and no other
  input: *pod
  rules: |
    - sourceValue: x
      targets: [{select: {kind: Pod}, fieldPaths: [spec.containers.0.args.3], options: {create: true}}]
  error: ["replacements[0].targets[0]", Pod/web, only index 2]

- name: a missing element is shown with its neighbours
  input: *pod
  rules: |
    - sourceValue: x
      targets: [{select: {kind: Pod}, fieldPaths: ["spec.containers.[name=inti]"]}]
  error:
  - "error: replacements[0].targets[0]: Pod/web has no spec.containers.[name=inti]"
  - "found: name=app, name=app2, name=init"
  - "did you mean [name=init]?"

- name: an optional target may miss
  input: *pod
  rules: |
    - sourceValue: x
      targets:
      - {select: {kind: Pod}, fieldPaths: [spec.nothing.here], options: {optional: true}}
      - {select: {kind: Job}, fieldPaths: [spec.x], options: {optional: true}}
  changes: []

- name: selecting nothing warns, with the nearest kind
  input: *pod
  rules: |
    - sourceValue: x
      targets: [{select: {kind: Pdo}, fieldPaths: [spec.x]}]
  changes: []
  warns: ["did you mean kind: Pod?"]

- name: an element goes with its comment
  input: *pod
  rules: |
    - sourceValue: null
      targets: [{select: {kind: Pod}, fieldPaths: ["spec.containers.[name=app2]", "spec.containers.0.args.[~=^--log]"]}]
  changes: [["  # Ships the logs.\n  - name: app2\n    image: shipper:1\n", ""], ["--log=info, ", ""]]

- name: the last key leaves an empty map
  input: *pod
  rules: |
    - sourceValue: null
      targets: [{select: {kind: Pod}, fieldPaths: ["metadata.labels.*"]}]
  changes: [["labels:\n    app.kubernetes.io/name: web", "labels: {}"]]

- name: a delete with a key where a list is does not pass for success
  input: *pod
  rules: |
    - sourceValue: null
      targets: [{select: {kind: Pod}, fieldPaths: [spec.containers.args]}]
  error: [spec.containers is a list]

- name: a name cannot be lost by replacing the metadata
  input: *pod
  rules: |
    - sourceValue: {labels: {}}
      targets: [{select: {kind: Pod}, fieldPaths: [metadata]}]
  error: [Pod/web, without metadata.name]

- name: a matcher's key may be a path, and digits may be a key
  input: |
    apiVersion: example.com/v1
    kind: Gateway
    metadata: {name: g}
    spec:
      claims:
      - metadata: {name: data}
        size: 1
      tcp: {"8080": old}
  rules: |
    - sourceValue: 2
      targets: [{select: {kind: Gateway}, fieldPaths: ["spec.claims.[metadata.name=data].size", spec.tcp.8080]}]
  changes: [["size: 1", "size: 2"], [old, '"2"']]

- name: selectors see renames and new labels, and reject needs every field
  input: &maps |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, labels: {tier: web}}
    data: {k: one}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: b, annotations: {owner: Team A/B}}
    data: {k: two}
  rules: |
    - sourceValue: db
      targets:
      - {select: {labelSelector: tier=db}, fieldPaths: [data.k], options: {optional: true}}
      - {select: {name: b}, fieldPaths: [metadata.labels.tier, metadata.name], options: {create: true, optional: true}}
    - sourceValue: picked
      targets:
      - select: {name: db, labelSelector: tier=db, annotationSelector: owner=Team A/B}
        reject: [{name: db, labelSelector: "tier notin (db)"}, {}]
        fieldPaths: [data.k]
  changes: [["name: b, annotations: {owner: Team A/B}", "name: db, annotations: {owner: Team A/B}, labels: {tier: db}"], [two, picked]]

- name: a later rule reads what an earlier one wrote
  input: *maps
  rules: |
    - sourceValue: first
      targets: [{select: {name: a}, fieldPaths: [data.k]}]
    - source: {name: a, fieldPath: data.k}
      targets: [{select: {name: b}, fieldPaths: [data.k]}]
  changes: [[one, first], [two, first]]

- name: of two failures the earlier rule's is reported
  input: *maps
  rules: |
    - sourceValue: x
      targets: [{select: {name: b}, fieldPaths: [data.first]}]
    - sourceValue: x
      targets: [{select: {name: a}, fieldPaths: [data.second]}]
    - source: {kind: Absent}
      targets: [{select: {name: a}, fieldPaths: [data.k]}]
  error: ["replacements[0]", data.first]
  never: [second, Absent]

- name: a source matches one resource
  input: *maps
  rules: |
    - source: {kind: ConfigMap}
      targets: [{select: {name: a}, fieldPaths: [data.k]}]
  error: ["replacements[0].source", "ConfigMap/a, ConfigMap/b"]

- name: previous ids count
  hosts: false
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: prod-app
      annotations:
        internal.config.kubernetes.io/previousKinds: ConfigMap
        internal.config.kubernetes.io/previousNames: app
        internal.config.kubernetes.io/previousNamespaces: default
    data: {k: old}
  rules: |
    - source: {name: app, namespace: default}
      targets: [{select: {name: ap+, namespace: default}, fieldPaths: [data.k]}]
  changes: [[old, prod-app]]

- name: the hosts' annotations survive a delete and stay out of a copy
  hosts: false
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: a
      annotations:
        note: mine
        config.kubernetes.io/path: 'a.yaml'
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: b
      annotations:
        config.kubernetes.io/path: 'b.yaml'
        gone: soon
  rules: |
    - source: {name: a, fieldPath: metadata.annotations, options: {optional: true}}
      targets: [{select: {name: b}, fieldPaths: [metadata.annotations]}]
    - sourceValue: null
      targets: [{select: {name: a}, fieldPaths: [metadata.annotations]}]
  changes: [["    note: mine\n", ""], ["gone: soon", "note: mine"]]

- name: every fault of a config is reported in one run
  input: *pod
  rules: |
    - sourceValue: x
      targets:
      - select: {name: "(", labelSelector: "a=b=c"}
        fieldPath: [x]
      - select: {}
        fieldPaths: ["ports[0]", "env.[name==x]", a..b]
        options: {create: maybe, coerce: strnig}
    - sources: {a: {value: 1, options: {index: 1}}}
      format: ${b}
      targets: [{select: {}, fieldPaths: [x], options: {merge: true, pattern: x}}]
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [x.-], options: {create: true}}]
  error:
  - "replacements[0].targets[0].select.name"
  - not a valid selector
  - did you mean `fieldPaths`?
  - write ports.0
  - "write [name=x]"
  - a segment is empty
  - expected true or false
  - did you mean `string`?
  - "`index` needs a `delimiter`"
  - no source is named "b"
  - "`pattern` and `merge` contradict"
  - contradicts `create`
  - nothing to delete

- name: a pattern selects names that lack its optional or first part
  input: |
    {apiVersion: v1, kind: A, metadata: {name: web}, a: 1, b: 1}
    ---
    {apiVersion: v1, kind: A, metadata: {name: api}, a: 2, b: 2}
  rules: |
    - {sourceValue: 3, targets: [{select: {name: "webs?"}, fieldPaths: [a]}]}
    - {sourceValue: 4, targets: [{select: {name: "db|api"}, fieldPaths: [b]}]}
  changes: [["a: 1", "a: 3"], ["b: 2", "b: 4"]]
  hosts: false
