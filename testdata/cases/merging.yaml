# Lists that a schema gives keys. The format is described in tests/cases/main.rs.

- name: a merge pairs elements by their keys and defaults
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
    - sourceValue: {containers: [{name: app, ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53, name: dns}]}]}
      targets: [{select: {}, fieldPaths: ["spec"], options: {merge: true}}]
  changes: [["{containerPort: 53}", "{containerPort: 53, name: dns}, {containerPort: 53, protocol: UDP}"]]

- name: a volume keeps one source
  input: *pod
  rules: |
    - sourceValue: {volumes: [{name: data, secret: {secretName: s}}]}
      targets: [{select: {}, fieldPaths: ["spec"], options: {merge: true}}]
  changes: [["emptyDir: {}", "secret: {secretName: s}"]]

- name: a default gives a volume no second source
  input: *pod
  rules: |
    - sourceValue: {volumes: [{name: data, secret: {secretName: s}}]}
      targets: [{select: {}, fieldPaths: ["spec"], options: {merge: true, overwrite: false}}]
  changes: []

- name: a value beside valueFrom is an error
  input: *pod
  rules: |
    - sourceValue: [{name: A, value: b}]
      targets: [{select: {}, fieldPaths: ["@containers.*.env"], options: {merge: true}}]
  error: [valueFrom]

- name: a strategy of another type loses its settings
  input: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {strategy: {rollingUpdate: {maxSurge: 1}}}
  rules: |
    - sourceValue: {strategy: {type: Recreate}}
      targets: [{select: {}, fieldPaths: ["spec"], options: {merge: true}}]
  changes: [["rollingUpdate: {maxSurge: 1}", "type: Recreate"]]

- name: a pod in a custom kind has the keys and types of a pod
  input: &thing |
    apiVersion: example.com/v1
    kind: Thing
    metadata: {name: a}
    spec:
      enabled: true
      timeout: 30
      chartVersion: 1.9
      pod: {containers: [{name: a, env: [{name: A, value: a}]}]}
      "prometheus.io/scrape": a
  rules: |
    - sourceValue: {pod: {containers: [{name: a, env: [{name: B, value: 1}], extra: 1}]}}
      targets: [{select: {}, fieldPaths: ["spec"], options: {merge: true}}]
  changes: [["value: a}]", 'value: a}, {name: B, value: "1"}], extra: 1']]

- name: a merge may keep null
  input: *thing
  rules: |
    - sourceValue: {timeout: null}
      targets: [{select: {}, fieldPaths: ["spec"], options: {merge: true, keepNull: true}}]
  changes: [["30", "null"]]

- name: an element that the value repeats is added once
  input: *thing
  rules: |
    - sourceValue: [{name: B, value: b}, {name: B, value: b}]
      targets: [{select: {}, fieldPaths: ["@containers.*.env"], options: {merge: true}}]
  changes: [["value: a}", "value: a}, {name: B, value: b}"]]

- name: a container is not merged over all the others
  input: *pod
  rules: |
    - sourceValue: {name: agent, image: agent}
      targets: [{select: {}, fieldPaths: ["@containers"], options: {merge: true}}]
  error: ["@podSpec"]

- name: a manifest in a string keeps its containers
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data:
      p.yaml: |
        {kind: Pod, spec: {containers: [{name: c}]}}
  rules: |
    - sourceValue: {containers: [{name: d}]}
      targets: [{select: {}, fieldPaths: ["data.[p.yaml].spec"], options: {merge: true}}]
  changes: [["{name: c}", "{name: c}, {name: d}"]]

- name: a custom kind has a pod spec as soon as it gets a container
  input: &bare |
    apiVersion: example.com/v1
    kind: Server
    metadata:
      name: shop
    spec: {volumes: [{name: a}]}
  rules: |
    - sourceValue: {containers: [{name: s}], volumes: [{name: z}]}
      targets: [{select: {}, fieldPaths: [spec], options: {merge: true}}]
  changes: [["{name: a}]", "{name: a}, {name: z}], containers: [{name: s}]"]]

- name: the first container of a custom kind has its types
  input: *bare
  rules: |
    - sourceValue: 80
      targets: [{select: {}, fieldPaths: ["spec.containers.[name=s].env.[name=P].value"], options: {create: true}}]
  changes: [["{name: a}]", '{name: a}], containers: [{name: s, env: [{name: P, value: "80"}]}]']]
