# Searches and matchers. The format is described in tests/cases/main.rs.

- name: containers are reached in every kind, init containers too
  input: &workloads |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shop
    spec:
      template:
        spec:
          initContainers:
          - name: migrate
            imagePullPolicy: Never # first
          containers:
          - name: app
            imagePullPolicy: Never # second
            env:
            - {name: MODE, value: fast}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: sweep
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
              - name: app
                imagePullPolicy: Never # third
    ---
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: plain
    status:
      containers:
      - name: app
        imagePullPolicy: Never # observed
  rules: |
    - sourceValue: Always
      targets: [{select: {}, fieldPaths: ["@containers.*.imagePullPolicy"]}]
  changes:
  - ["Never # first", "Always # first"]
  - ["Never # second", "Always # second"]
  - ["Never # third", "Always # third"]

- name: a container that is not there is never created
  input: *workloads
  rules: |
    - sourceValue: Always
      targets: [{select: {}, fieldPaths: ["@containers.[name=ap].imagePullPolicy"], options: {create: true}}]
  error: [no selected resource has, "did you mean [name=app]?"]
  never: ["create: true` to"]

- name: containers have no index
  input: *workloads
  rules: |
    - sourceValue: Always
      targets: [{select: {}, fieldPaths: ["@containers.0.imagePullPolicy"]}]
  error: ["@containers takes no key, index"]

- name: a field is created in each pod spec, with the type of its kind
  input: *workloads
  rules: |
    - sourceValue: "30"
      targets: [{select: {}, fieldPaths: ["@podSpec.terminationGracePeriodSeconds"], options: {create: true}}]
  changes:
  - ["value: fast}\n", "value: fast}\n      terminationGracePeriodSeconds: 30\n"]
  - ["# third\n", "# third\n          terminationGracePeriodSeconds: 30\n"]

- name: a delete through a search that finds nothing is no fault
  input: *workloads
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["@containers.*.env.[name=GONE]", "**.nowhere"]}]
  changes: []

- name: a search as a source gives its matches in the order of the document
  input: *workloads
  rules: |
    - source: {kind: Deployment, fieldPath: "@containers.*.name", options: {delimiter: +}}
      targets: [{select: {kind: Widget}, fieldPaths: [spec.names], options: {create: true}}]
  changes: [["# observed\n", "# observed\nspec:\n  names: migrate+app\n"]]
  hosts: false

- name: with self, a shared search pairs match by match
  input: *workloads
  rules: |
    - source: {self: true, fieldPath: "@containers.*.name"}
      targets: [{select: {}, fieldPaths: ["@containers.*.workingDir"], options: {create: true}}]
  changes:
  - ["# first\n", "# first\n        workingDir: migrate\n"]
  - ["value: fast}\n", "value: fast}\n        workingDir: app\n"]
  - ["# third\n", "# third\n            workingDir: app\n"]

- name: a key is found at any depth, where it has the shape of the value
  input: &nested |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: nested
    spec:
      zone: east # top
      racks:
      - zone: east # in a list
      - zone: {primary: east}
      notes: "zone: east"
  rules: |
    - sourceValue: west
      targets: [{select: {}, fieldPaths: ["**.zone"]}]
  changes: [["east # top", "west # top"], ["east # in", "west # in"]]

- name: the key after a search is not created, but what follows it is
  input: *nested
  rules: |
    - sourceValue: north
      targets: [{select: {}, fieldPaths: ["**.zone.backup"], options: {create: true}}]
  changes: [["{primary: east}", "{primary: east, backup: north}"]]

- name: a search that finds nothing is an error
  input: *nested
  rules: |
    - sourceValue: west
      targets: [{select: {}, fieldPaths: ["**.zones"]}]
  error: ["**.zones", "did you mean zone?"]

- name: a search that finds only the wrong shape says so
  input: *nested
  rules: |
    - sourceValue: west
      targets: [{select: {}, fieldPaths: ["**.racks"]}]
  error: [has the right shape, spec.racks is a list]

- name: a final search is every scalar but the apiVersion and the kind
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: any
    spec: {owner: Widget of example.com, ref: {kind: Widget}}
  rules: |
    - sourceValue: Gadget
      targets: [{select: {}, fieldPaths: ["**"], options: {placeholder: Widget, optional: true}}]
  changes: [[Widget of, Gadget of], ["{kind: Widget}", "{kind: Gadget}"]]

- name: a placeholder that a search finds nowhere warns
  input: *nested
  rules: |
    - sourceValue: x
      targets: [{select: {}, fieldPaths: ["**"], options: {placeholder: "@NONE@"}}]
  changes: []
  warns: ["warning: ", no field has a placeholder]

- name: of two matches inside each other, the outer one is deleted
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: outer
    spec:
      size: 1
      debug:
        debug: true
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["**.debug"]}]
  changes: [["  debug:\n    debug: true\n", ""]]

- name: a key that is spelled like a search is that key
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: globs
    spec:
      "**": {mode: read}
      other: {mode: keep}
  rules: |
    - sourceValue: write
      targets: [{select: {}, fieldPaths: ["spec.**.mode"]}]
  changes: [[read, write]]

- name: keys are chosen by pattern
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: keys
      annotations:
        old.example.com/a: one
        keep: two
        old.example.com/b: three
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ['metadata.annotations.[~=^old\.|kubernetes|k8s]']}]
  changes: [["    old.example.com/a: one\n", ""], ["    old.example.com/b: three\n", ""]]

- name: a negated matcher takes the elements that differ or lack the key
  input: &ports |
    apiVersion: v1
    kind: Service
    metadata:
      name: dns
    spec:
      ports:
      - {port: 53, protocol: UDP, targetPort: 1}
      - {port: 53, protocol: TCP, targetPort: 2}
      - {port: 80, targetPort: 3}
  rules: |
    - sourceValue: 9
      targets: [{select: {}, fieldPaths: ["spec.ports.[protocol!=UDP].targetPort"]}]
  changes: [["targetPort: 2", "targetPort: 9"], ["targetPort: 3", "targetPort: 9"]]

- name: chained matchers must all hold
  input: *ports
  rules: |
    - sourceValue: 5353
      targets: [{select: {}, fieldPaths: ["spec.ports.[port=53][protocol=TCP].targetPort"]}]
  changes: [["targetPort: 2", "targetPort: 5353"]]

- name: chained matchers create one element with every key
  input: *ports
  rules: |
    - sourceValue: 4
      targets: [{select: {}, fieldPaths: ["spec.ports.[port=443][protocol=UDP].targetPort"], options: {create: true}}]
  changes: [["targetPort: 3}\n", "targetPort: 3}\n  - {port: 443, protocol: UDP, targetPort: 4}\n"]]

- name: a negated matcher creates nothing
  input: *ports
  rules: |
    - sourceValue: 4
      targets: [{select: {}, fieldPaths: ["spec.ports.[port=443][protocol!=UDP].targetPort"], options: {create: true}}]
  error: [has no spec.ports]

- name: with optional some, one resource with the path is enough
  input: *workloads
  rules: |
    - sourceValue: Always
      targets: [{select: {}, fieldPaths: [spec.template.spec.initContainers.0.imagePullPolicy], options: {optional: some}}]
  changes: [["Never # first", "Always # first"]]

- name: with optional some, no resource with the path is an error
  input: *workloads
  rules: |
    - sourceValue: 1
      targets: [{select: {}, fieldPaths: [spec.templat.x], options: {optional: some}}]
  error: [no selected resource has, "did you mean template?"]

- name: with optional some, nothing to delete is a warning
  input: *workloads
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [spec.paused], options: {optional: some}}]
  changes: []
  warns: ["warning: ", there is nothing to delete]

- name: a leading dot stands in for quotes
  input: *nested
  rules: |
    - sourceValue: x
      targets:
      - select: {}
        fieldPaths:
        - .**.zone.primary
  changes: [["primary: east", "primary: x"]]

- name: a search that is misspelt is named
  input: *workloads
  rules: |
    - sourceValue: Always
      targets: [{select: {}, fieldPaths: ["@container.*.imagePullPolicy"]}]
  error: ["did you mean @containers?"]
