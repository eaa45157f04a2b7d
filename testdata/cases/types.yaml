# The type that is written.

- name: the schema types scalars, split pieces and matcher keys
  input: &service |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      ports: [{name: a, port: PORT, targetPort: 1}]
  rules: |
    - sourceValue: "80"
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports.0.port, "spec.ports.[name=443].port", spec.selector.0], options: {create: true}}]
    - sourceValue: http
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports.0.targetPort]}]
  changes: [["PORT, targetPort: 1}]", "80, targetPort: http}, {name: \"443\", port: 80}]\n  selector:\n    \"0\": \"80\""]]

- name: an integer must fit
  input: *service
  rules: |
    - sourceValue: 2147483648
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports.0.port]}]
  error: [spec.ports.0.port, 32 bits, coerce]

- name: a leading zero is not read as an integer
  input: *service
  rules: |
    - sourceValue: [{port: "080"}]
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports]}]
  error: ["element 0: port", '"080"']

- name: a scalar does not replace a list
  input: *service
  rules: |
    - sourceValue: 80
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports]}]
  error: [must be a list, "`-`", delimiter]

- name: an unknown field inside a written map warns
  input: *service
  rules: |
    - sourceValue: {prot: 1}
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports.-]}]
  changes: [["1}]", "1}, {prot: 1}]"]]
  warns: ["did you mean port?"]

- name: a label cannot be null
  input: *service
  rules: |
    - sourceValue: {a: null}
      targets: [{select: {kind: Service}, fieldPaths: [metadata.labels], options: {create: true}}]
  error: ["merge: true"]

- name: a quantity must be one
  input: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: q}
    spec: {hard: {memory: 1Gi}}
  rules: |
    - sourceValue: 2GB
      targets: [{select: {}, fieldPaths: [spec.hard.memory]}]
  error: [a quantity, 2GB]

- name: a local config is held to no schema, but its labels are strings
  hosts: false
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      annotations: {config.kubernetes.io/local-config: "true"}
    data: {}
  rules: |
    - sourceValue: 3
      targets: [{select: {}, fieldPaths: [data.n, metadata.annotations.count], options: {create: true}}]
  changes: [['"true"}', '"true", count: "3"}'], ["data: {}", 'data: {"n": 3}']]

- name: a CRD types its own version, down to open maps
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: pools.example.com}
    spec:
      group: example.com
      names: {kind: Pool, plural: pools}
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  surge: {x-kubernetes-int-or-string: true}
                  weights: {type: object, additionalProperties: {type: number}}
    ---
    apiVersion: example.com/v1
    kind: Pool
    metadata: {name: known}
    spec: {a: 1}
    ---
    apiVersion: example.com/v2
    kind: Pool
    metadata: {name: newer}
    spec: {a: 2}
  rules: |
    - sourceValue: "5"
      targets: [{select: {kind: Pool}, fieldPaths: [spec.surge, spec.weights.east, spec.free], options: {create: true}}]
  changes:
  - ["{a: 1}", '{a: 1, surge: 5, weights: {east: 5}, free: "5"}']
  - ["{a: 2}", '{a: 2, surge: "5", weights: {east: "5"}, free: "5"}']

- name: without a schema only a plain spelling takes the field's type
  input: &widget |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec: {count: 1, ratio: 0.5, flag: false, text: t, list: [x]}
  rules: |
    - {sourceValue: "012", targets: [{select: {kind: Widget}, fieldPaths: [spec.count]}]}
    - {sourceValue: "1.10", targets: [{select: {kind: Widget}, fieldPaths: [spec.ratio]}]}
    - {sourceValue: "true", targets: [{select: {kind: Widget}, fieldPaths: [spec.flag, spec.text]}]}
  changes: [["1, ratio: 0.5, flag: false, text: t", '"012", ratio: "1.10", flag: true, text: "true"']]
  warns: [note, "012", "1.10"]

- name: each coerce
  input: *widget
  rules: |
    - {sourceValue: "2.50e3", targets: [{select: {kind: Widget}, fieldPaths: [spec.count], options: {coerce: int}}]}
    - {sourceValue: "0.25", targets: [{select: {kind: Widget}, fieldPaths: [spec.ratio], options: {coerce: float}}]}
    - {source: {value: {a: [1]}, options: {coerce: yaml}}, targets: [{select: {kind: Widget}, fieldPaths: [spec.flag]}]}
    - {sourceValue: s, targets: [{select: {kind: Widget}, fieldPaths: [spec.text], options: {coerce: json}}]}
    - {sourceValue: ["true"], targets: [{select: {kind: Widget}, fieldPaths: [spec.list], options: {coerce: bool}}]}
  changes: [["1, ratio: 0.5, flag: false, text: t, list: [x]", '2500, ratio: 0.25, flag: "a:\n- 1\n", text: "\"s\"", list: [true]']]

- name: a float cannot hold every integer
  input: *widget
  rules: |
    - {sourceValue: "9007199254740993", targets: [{select: {kind: Widget}, fieldPaths: [spec.ratio], options: {coerce: float}}]}
  error: [without losing]

- name: a map does not replace a scalar
  input: *widget
  rules: |
    - {sourceValue: {a: 1}, targets: [{select: {kind: Widget}, fieldPaths: [spec.text]}]}
  error: ["coerce: json"]

- name: the compatible kinds infer a new field's type, and say what that costs
  kind: ReplacementTransformer
  input: *service
  rules: |
    - SourceValue: "1.20"
      targets: [{select: {kind: Service}, fieldpaths: [spec.externalName, metadata.labels.v], options: {create: true, encoding: ""}}]
    - sourceValue: "8"
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports.0.port]}]
  once: true
  changes: [["{name: web}", '{name: web, labels: {v: "1.20"}}'], ["PORT, targetPort: 1}]", "\"8\", targetPort: 1}]\n  externalName: 1.2"]]
  warns: ['"1.20" is written as 1.2', Kubernetes requires an integer]

- name: the compatible kinds keep a scalar's type or fail
  kind: ApplyReplacements
  input: *widget
  rules: |
    - {sourceValue: abc, targets: [{select: {kind: Widget}, fieldPaths: [spec.count]}]}
  error: [an integer, '"abc"']

- name: the compatible kinds default to the name, read a live source and reject by either
  kind: ReplacementTransformer
  once: true
  input: *widget
  rules: |
    - source: {kind: Widget, options: {create: true}}
      sourceValue: null
      targets:
      - {select: {kind: Widget}, options: {delimiter: "-", index: 9}}
      - {select: {kind: Widget}, fieldPaths: [spec.text]}
      - {select: {kind: Widget}, reject: [{kind: Widget, labelSelector: a=b}], fieldPaths: [spec.list]}
  changes: [["name: w", "name: w-w"], ["text: t", "text: w-w"]]
  warns: [selects no resource]

- name: a switch over a boolean is a boolean
  input: &switches |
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
    - sourceValue: "off"
      targets: [{select: {}, fieldPaths: ["spec.enabled"]}]
  changes: [["true", "false"]]

- name: a fraction over an integer is a number
  input: *switches
  rules: |
    - sourceValue: "2.5"
      targets: [{select: {}, fieldPaths: ["spec.timeout"]}]
  changes: [["30", "2.5"]]

- name: digits that a number would drop stay text
  input: *switches
  rules: |
    - sourceValue: "0.10"
      targets: [{select: {}, fieldPaths: ["spec.timeout"]}]
  changes: [["30", '"0.10"']]
  warns: [note]

- name: a version is written as it reads back
  input: *switches
  rules: |
    - sourceValue: "2.0"
      targets: [{select: {}, fieldPaths: ["spec.chartVersion"]}]
  changes: [["1.9", '"2.0"']]

- name: create does not build beside a key with the same prefix
  input: *switches
  rules: |
    - sourceValue: a
      targets: [{select: {}, fieldPaths: ["spec.prometheus.io/port"], options: {create: true}}]
  error: ["spec.[prometheus.io/port]"]

- name: a label value that Kubernetes rejects warns
  input: *switches
  rules: |
    - sourceValue: a/b
      targets: [{select: {}, fieldPaths: ["metadata.labels.branch"], options: {create: true}}]
  changes: [["{name: a}", "{name: a, labels: {branch: a/b}}"]]
  warns: [warning, label]
  once: true

- name: a new value under an old tag gets a note
  input: |
    kind: A
    metadata: {name: a}
    key: !secret old
  rules: |
    - sourceValue: new
      targets: [{select: {}, fieldPaths: ["key"]}]
  changes: [[old, new]]
  warns: [note, tag]
  hosts: false

- name: a switch is a boolean where the schema asks for one
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec: {hostNetwork: true}
  rules: |
    - sourceValue: "no"
      targets: [{select: {}, fieldPaths: ["spec.hostNetwork"]}]
  changes: [["true", "false"]]

- name: a map takes no digest of an unknown algorithm
  input: |
    kind: A
    metadata: {name: a}
    image: {digest: ''}
  rules: |
    - sourceValue: md5:0123456789abcdef0123456789abcdef
      targets: [{select: {}, fieldPaths: ["image.digest"]}]
  error: [digest]
  hosts: false
