# Defaults, merges and aliases. The format is described in tests/cases/main.rs.

- name: without overwrite only what is missing or null is written
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: defaults
    spec:
      set: mine
      empty: ""
      blank: null
  rules: |
    - sourceValue: fallback
      targets: [{select: {}, fieldPaths: [spec.set, spec.empty, spec.blank, spec.absent], options: {overwrite: false}}]
  changes: [["blank: null\n", "blank: fallback\n  absent: fallback\n"]]

- name: a valueFrom counts as a value
  input: &pod |
    apiVersion: v1
    kind: Pod
    metadata:
      name: env
    spec:
      containers:
      - name: app
        resources:
          limits: {cpu: "2"}
        env:
        - name: NODE
          valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
  rules: |
    - sourceValue: unknown
      targets: [{select: {}, fieldPaths: ["@containers.*.env.[name=NODE].value"], options: {overwrite: false}}]
  changes: []

- name: a value beside a valueFrom is an error
  input: *pod
  rules: |
    - sourceValue: unknown
      targets: [{select: {}, fieldPaths: ["@containers.*.env.[name=NODE].value"], options: {create: true}}]
  error: ["both `value` and `valueFrom`"]

- name: a later rule may remove the valueFrom
  input: *pod
  rules: |
    - sourceValue: unknown
      targets: [{select: {}, fieldPaths: ["@containers.*.env.[name=NODE].value"], options: {create: true}}]
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["@containers.*.env.[name=NODE].valueFrom"]}]
  changes: [["valueFrom: {fieldRef: {fieldPath: spec.nodeName}}", "value: unknown"]]

- name: a merge without overwrite fills in key by key
  input: *pod
  rules: |
    - sourceValue: {limits: {cpu: 500m, memory: 1Gi}}
      targets: [{select: {}, fieldPaths: ["@containers.*.resources"], options: {merge: true, overwrite: false}}]
  changes: [['"2"}', '"2", memory: 1Gi}']]

- name: a namesake that agrees with none of several is appended
  input: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: readers
    subjects:
    - {kind: ServiceAccount, name: default, namespace: blue}
    - {kind: ServiceAccount, name: default, namespace: green}
  rules: |
    - sourceValue: [{kind: ServiceAccount, name: default, namespace: red}]
      targets: [{select: {}, fieldPaths: [subjects], options: {merge: true}}]
  changes: [["green}\n", "green}\n- {kind: ServiceAccount, name: default, namespace: red}\n"]]

- name: a merge key that the value repeats is paired in order
  input: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      containers:
      - name: web
        env:
        - {name: OPTS, value: first}
        - {name: OPTS, value: $(OPTS) second}
  rules: |
    - sourceValue: [{name: OPTS, value: first}, {name: OPTS, value: $(OPTS) third}]
      targets: [{select: {}, fieldPaths: [spec.containers.0.env], options: {merge: true}}]
  changes: [[second, third]]

- name: a merge key and a namespace tell generators apart
  hosts: false
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata:
      name: app
    configMapGenerator:
    - {name: settings, namespace: blue, behavior: create}
    - {name: settings, namespace: green, behavior: merge}
  rules: |
    - sourceValue: [{name: settings, namespace: green, behavior: replace}]
      targets: [{select: {kind: Kustomization}, fieldPaths: [configMapGenerator], options: {merge: true}}]
  changes: [["behavior: merge", "behavior: replace"]]

- name: one file in a string merges into another
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      base.yaml: |
        db:
          host: localhost # by default
          port: 5432
      extra.json: '{"db": {"host": "db.internal"}}'
  rules: |
    - source: {name: files, fieldPath: "data.[extra.json]"}
      targets: [{select: {}, fieldPaths: ["data.[base.yaml]"], options: {merge: true}}]
  changes: [[localhost, db.internal]]

- name: aliases and merge keys follow an edit if they are asked to
  input: &anchors |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: anchors
    spec:
      base: &base {size: 1}
      copy: *base
      more:
        <<: *base
        extra: true
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: [spec.base.size], options: {followAliases: true}}]
  changes: [["size: 1", "size: 2"]]
  hosts: false

- name: with followAliases off they keep the old value
  input: &alias |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: alias
    spec:
      first: &size 1
      second: *size
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: [spec.first], options: {followAliases: false}}]
  changes: [["&size 1", "&size 2"], ["*size", "1"]]
  hosts: false

- name: saying that they do not follow silences the note
  input: *alias
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: [spec.first], options: {followAliases: false}}]
  changes: [["&size 1", "&size 2"], ["*size", "1"]]
  hosts: false

- name: a repeated key stays until it is edited
  input: &repeated |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: chart
      labels:
        tier: first
        app: shop
        tier: last
  rules: |
    - source: {name: chart, fieldPath: metadata.labels.tier}
      targets: [{select: {}, fieldPaths: [metadata.labels.app]}]
  changes: [["app: shop", "app: last"]]
  warns: ["note: ", 'the key "tier" is repeated']
  hosts: false

- name: an edit of a repeated key removes the earlier ones
  input: *repeated
  rules: |
    - sourceValue: only
      targets: [{select: {}, fieldPaths: [metadata.labels.tier]}]
  changes: [["    tier: first\n", ""], ["tier: last", "tier: only"]]
  warns: [is repeated]
  hosts: false

- name: a delete of a repeated key removes them all
  input: *repeated
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [metadata.labels.tier]}]
  changes: [["    tier: first\n", ""], ["    tier: last\n", ""]]
  warns: [is repeated]
  hosts: false

- name: a comment in an empty flow collection stays
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: comments
    spec:
      hosts: [ # filled in by CI
      ]
  rules: |
    - sourceValue: a.example
      targets: [{select: {}, fieldPaths: [spec.hosts.-]}]
  changes: [["CI\n", "CI\n    a.example\n"]]

- name: a comment in an emptied flow collection stays
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: comments
    spec:
      hosts: [ # keep sorted
        a.example,
      ]
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["spec.hosts.[=a.example]"]}]
  changes: [["    a.example,\n", ""]]

- name: a bare no in a copied map stays bare
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: switches
    spec:
      from:
        tls: no
        country: "no"
  rules: |
    - source: {kind: Widget, fieldPath: spec.from}
      targets: [{select: {}, fieldPaths: [spec.to], options: {create: true}}]
  changes: [["\"no\"\n", "\"no\"\n  to:\n    tls: no\n    country: \"no\"\n"]]
  hosts: false

- name: the items of a typed list have its kind
  input: |
    apiVersion: v1
    kind: ServiceList
    items:
    - metadata: {name: web}
      spec: {ports: [{port: 80}]}
  rules: |
    - sourceValue: "8080"
      targets: [{select: {kind: Service}, fieldPaths: [spec.ports.0.port]}]
  changes: [["80", "8080"]]
  hosts: false

- name: a kustomization's fields have types
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    images:
    - name: app
  rules: |
    - sourceValue: 12
      targets: [{select: {kind: Kustomization}, fieldPaths: ["images.[name=app].newTag"], options: {create: true}}]
  changes: [["name: app\n", "name: app\n  newTag: \"12\"\n"]]
  hosts: false

- name: the annotations of Helm and kpt survive a delete of all
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: hosts
      annotations:
        postrenderer.helm.sh/postrender-filename: chart/templates/a.yaml
        owner: shop
        internal.kpt.dev/upstream-identifier: '|ConfigMap|default|hosts'
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [metadata.annotations]}]
  changes: [["    owner: shop\n", ""]]
  hosts: false

- name: a source finds a generated name with its hash
  input: &hashed |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings-7g2hk9m4bc
    data: {level: debug}
    ---
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: reader
    spec: {level: info}
  rules: |
    - source: {name: settings, fieldPath: data.level}
      targets: [{select: {kind: Widget}, fieldPaths: [spec.level]}]
  changes: [[info, debug]]

- name: a target does not, since the hash would go stale
  input: *hashed
  rules: |
    - sourceValue: warn
      targets: [{select: {name: settings}, fieldPaths: [data.level]}]
  changes: []
  warns: ["warning: ", hash suffix]

- name: base64 is not merged as if it were a file
  input: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: files
    data: {extra.ini: aHVudGVyMgo=}
    stringData: {app.ini: a = 1}
  rules: |
    - source: {name: files, fieldPath: "data.[extra.ini]"}
      targets: [{select: {}, fieldPaths: ["stringData.[app.ini]"], options: {merge: true}}]
  error: [the value is base64, "encoding: base64"]
  never: [aHVudGVyMgo]

- name: a merge does not drop the tag in a file
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data: {stack.yaml: "a: 1"}
  rules: |
    - sourceValue: "b: !Ref bucket"
      targets: [{select: {}, fieldPaths: ["data.[stack.yaml]"], options: {merge: true}}]
  error: [YAML tag]
