- name: merged entries come with their comments and quotes
  input: |
    apiVersion: example.com/v1
    kind: Defaults
    metadata: {name: defaults}
    spec:
      # Not this one, which the target has.
      replicas: 2 # nor this

      # Set apart, and so about no entry.

      # How it is reached.
      service:  # inside the cluster
        'type': "ClusterIP"
        # Turned off for now.

        ports:
        # plain
        - name: http # first
          port: 80
        - # secure
          name: 'https'
        script: | # run once
          # not a comment
      resources: {}
        # limits: {cpu: 1}
    ---
    apiVersion: example.com/v1
    kind: App
    metadata: {name: app}
    spec:
      replicas: 1 # own
  rules: &merge |
    - source: {kind: Defaults, fieldPath: spec}
      targets: [{select: {kind: App}, fieldPaths: [spec], options: {merge: true}}]
  changes:
  - - "1 # own\n"
    - |
      2 # own
        # How it is reached.
        service:  # inside the cluster
          'type': "ClusterIP"
          # Turned off for now.

          ports:
          # plain
          - name: http # first
            port: 80
          - # secure
            name: 'https'
          script: | # run once
            # not a comment
        resources: {}
          # limits: {cpu: 1}

- name: comments come through an alias, a new type and an earlier rule
  input: |
    apiVersion: example.com/v1
    kind: Defaults
    metadata: {name: defaults}
    base: &base
      # who pays
      team: 7 # shop
    labels:
      <<: *base
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: first
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: second
  rules: |
    - source: {kind: Defaults, fieldPath: labels}
      targets: [{select: {name: first}, fieldPaths: [metadata.labels], options: {merge: true, create: true}}]
    - source: {name: first, fieldPath: metadata.labels}
      targets:
      - {select: {name: second}, fieldPaths: [metadata.labels], options: {merge: true, create: true}}
      - {select: {name: second}, fieldPaths: [data], options: {create: true}}
  changes:
  - ["name: first\n", "name: first\n  labels:\n    # who pays\n    team: \"7\" # shop\n"]
  - ["name: second\n", "name: second\n  labels:\n    # who pays\n    team: \"7\" # shop\ndata:\n  team: \"7\"\n"]

- name: comments are left out where they have no line, and from JSON that has none
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app, labels: {a: b}}
    data:
      from.yaml: |
        # why
        c: 'd' # how
      strict.json: |
        {
          "a": "b"
        }
      loose.json: |
        {
          "a": "b" // own
        }
  rules: |
    - source: {name: app, fieldPath: "data.[from.yaml]"}
      targets: [{select: {}, fieldPaths: [metadata.labels, "data.[strict.json]", "data.[loose.json]"], options: {merge: true}}]
  changes:
  - ["{a: b}", "{a: b, c: 'd'}"]
  - ["\"b\"\n", "\"b\",\n      \"c\": \"d\"\n"]
  - ["\"b\" // own\n", "\"b\", // own\n      // why\n      \"c\": \"d\" // how\n"]

- name: no comment goes into a Secret's values or comes out of them
  input: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData:
      # was hunter1
      password: 'hunter' #2
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      user: shop # own
  rules: |
    - source: {name: app, fieldPath: data}
      targets: [{select: {name: login}, fieldPaths: [stringData], options: {merge: true}}]
    - source: {name: login, fieldPath: stringData}
      targets: [{select: {name: app}, fieldPaths: [data], options: {merge: true}}]
  changes: [["#2\n", "#2\n  user: shop\n"], ["# own\n", "# own\n  password: hunter\n"]]

- name: no comment goes into a document of SOPS
  input: |
    kind: Defaults
    spec:
      # sops:enc
      size: 1
    ---
    kind: App
    spec:
      own: 1
    sops: {mac: x, encrypted_regex: ^data$, mac_only_encrypted: true}
  rules: *merge
  changes: [["own: 1\n", "own: 1\n  size: 1\n"]]
  hosts: false

- name: a comment of JSON cannot break out of one of YAML
  input: |
    kind: Widget
    from.jsonc: "{\n/* one\n * two */\n\"a\": 1 // x\Lb: 2\n}"
    into:
      own: 1
  rules: |
    - source: {kind: Widget, fieldPath: "[from.jsonc]"}
      targets: [{select: {}, fieldPaths: [into], options: {merge: true}}]
  changes: [["own: 1\n", "own: 1\n  # one\n  # two\n  # x\n  #b: 2\n  a: 1\n"]]
  hosts: false

- name: comments travel among env, properties and INI files
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      from.env: |
        # Set apart.

        # Where it runs.
        export HOST='db' # primary
      from.ini: |
        ; The pool.
        [pool] ; small
        size = 2 ; at least
      to.env: |
        export ENV=1
      to.properties: |
        properties=1
      to.ini: |
        ini = 1
      to.yaml: |
        yaml: 1
      last: x
  rules: |
    - source: {name: app, fieldPath: "data.[from.env]"}
      targets: [{select: {}, fieldPaths: ["data.[~=^to]"], options: {merge: true}}]
    - source: {name: app, fieldPath: "data.[from.ini]"}
      targets: [{select: {}, fieldPaths: ["data.[to.ini]"], options: {merge: true}}]
  changes:
  - ["ENV=1\n", "ENV=1\n    # Where it runs.\n    # primary\n    export HOST='db'\n"]
  - ["properties=1\n", "properties=1\n    # Where it runs.\n    # primary\n    HOST=db\n"]
  - - "ini = 1\n"
    - |
      ini = 1
          ; Where it runs.
          ; primary
          HOST = db

          ; The pool.
          ; small
          [pool]
          ; at least
          size = 2
  - ["yaml: 1\n", "yaml: 1\n    # Where it runs.\n    HOST: 'db' # primary\n"]
