# What would be wrong in silence. The format is described in tests/cases/main.rs.

- name: create under a wildcard passes over scripts and prose
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      app.yaml: |
        port: 80
      start.sh: |
        echo: started
      README.md: |
        Note: read this
      hook: |
        #!/bin/sh
        usage: hook
  rules: |
    - sourceValue: info
      targets: [{select: {}, fieldPaths: [data.*.level], options: {create: true}}]
  changes: [["port: 80\n", "port: 80\n    level: info\n"]]

- name: text that is only taken for YAML gets a note
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      motd: |
        Warning: be kind
  rules: |
    - sourceValue: info
      targets: [{select: {}, fieldPaths: [data.*.level], options: {create: true}}]
  changes: [["be kind\n", "be kind\n    level: info\n"]]
  warns: ["note: ", data.motd, "as: yaml"]

- name: a path cannot enter a template
  input: &template |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: chart
    spec:
      limits: {{ .Values.limits }}
      size: 1
  rules: |
    - sourceValue: 1
      targets: [{select: {}, fieldPaths: [spec.limits.cpu], options: {create: true}}]
  error: [template]
  hosts: false

- name: a template cannot be copied
  input: *template
  rules: |
    - source: {kind: Widget, fieldPath: spec}
      targets: [{select: {}, fieldPaths: [backup], options: {create: true}}]
  error: [template]
  hosts: false

- name: a template cannot be merged into
  input: *template
  rules: |
    - sourceValue: {limits: {cpu: 1}}
      targets: [{select: {}, fieldPaths: [spec], options: {merge: true}}]
  error: [template]
  hosts: false

- name: an edit beside a template works
  input: *template
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: ["**.size"]}]
  changes: [["size: 1", "size: 2"]]
  hosts: false

- name: an encrypted value cannot be read
  input: &sops |
    apiVersion: v1
    kind: Secret
    metadata:
      name: login
      labels: {team: blue}
    stringData:
      token: ENC[AES256_GCM,data:YQ==,iv:Yg==,tag:Yw==,type:str]
    sops:
      mac: ENC[AES256_GCM,data:ZA==,iv:ZQ==,tag:Zg==,type:str]
      encrypted_regex: ^(data|stringData)$
  rules: |
    - source: {name: login, fieldPath: stringData.token}
      targets: [{select: {}, fieldPaths: [metadata.labels.team]}]
  error: [SOPS, cannot be read]

- name: an encrypted value cannot be overwritten
  input: *sops
  rules: |
    - sourceValue: hunter2
      targets: [{select: {}, fieldPaths: [stringData.token]}]
  error: [SOPS, cannot be overwritten]
  never: [hunter2]

- name: plain text cannot be written where SOPS encrypts
  input: *sops
  rules: |
    - sourceValue: {extra: hunter2}
      targets: [{select: {}, fieldPaths: [stringData], options: {merge: true}}]
  error: [plain text, SOPS]
  never: [hunter2]

- name: half of an INI value is not replaced
  input: &ini |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      app.ini: |
        [main]
        hosts = one
          two=2
        banner = """first
        second"""
        title = plain
  rules: |
    - sourceValue: three
      targets: [{select: {}, fieldPaths: ["data.[app.ini].main.hosts"]}]
  error: [hosts, line]

- name: nor is half of one in triple quotes
  input: *ini
  rules: |
    - sourceValue: third
      targets: [{select: {}, fieldPaths: ["data.[app.ini].main.banner"]}]
  error: [banner, line]

- name: an INI value that readers cut gets a note
  input: *ini
  rules: |
    - sourceValue: "a ; b"
      targets: [{select: {}, fieldPaths: ["data.[app.ini].main.title"]}]
  changes: [[plain, '"a ; b"']]
  warns: ["note: ", readers]

- name: a key that repeats across Spring's documents gets a note
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      app.properties: |
        port=1
        #---
        port=2
  rules: |
    - sourceValue: 3
      targets: [{select: {}, fieldPaths: ["data.[app.properties].port"]}]
  changes: [[port=2, port=3]]
  warns: ["note: ", "#---"]

- name: a comment in an emptied TOML array stays, and a time needs no seconds
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      app.toml: |
        at = 07:32
        hosts = [ # keep sorted
          "a",
        ]
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["data.[app.toml].hosts.[=a]"]}]
    - sourceValue: "08:15"
      targets: [{select: {}, fieldPaths: ["data.[app.toml].at"]}]
  changes: [["      \"a\",\n", ""], ["07:32", "08:15"]]

- name: deleting a field that the kind cannot have warns
  input: &web |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      labels: {tier: front}
    spec:
      replicas: 1
      template:
        spec:
          containers:
          - name: app
            env: []
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [spec.replica]}]
  changes: []
  warns: ["warning: ", "did you mean replicas?"]

- name: deleting a field that it only lacks is quiet
  input: *web
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [spec.strategy.type]}]
  changes: []

- name: an element that is named like a pattern is an error
  input: *web
  rules: |
    - sourceValue: x
      targets: [{select: {}, fieldPaths: ["@containers.*.env.[name=^HOST$].value"], options: {create: true}}]
  error: ["[name~=^HOST$]"]

- name: a first group that takes no part in the match warns
  input: *web
  rules: |
    - sourceValue: x
      targets: [{select: {}, fieldPaths: [metadata.labels.tier], options: {pattern: (back)|front}}]
  changes: []
  warns: ["warning: ", first group takes no part]

- name: a label key with quotes is refused
  input: *web
  rules: |
    - sourceValue: x
      targets: [{select: {}, fieldPaths: ['metadata.labels.["example.com/a"]'], options: {create: true}}]
  error: [Kubernetes rejects, "without quotes: [example.com/a]"]

- name: so is one that comes in a merged map
  input: *web
  rules: |
    - sourceValue: {example.com/*: x}
      targets: [{select: {}, fieldPaths: [metadata.annotations], options: {merge: true, create: true}}]
  error: [Kubernetes rejects, "[~=regex]"]

- name: base64 that is encoded again is an error
  input: &secret |
    apiVersion: v1
    kind: Secret
    metadata:
      name: login
    data: {user: YW5u, copy: ""}
    stringData: {plain: ""}
  rules: |
    - source: {name: login, fieldPath: data.user}
      targets: [{select: {}, fieldPaths: [data.copy], options: {encoding: base64}}]
  error: [encoded again, "coerce: keep"]
  never: [YW5u]

- name: also if a transform encodes it
  input: *secret
  rules: |
    - source: {name: login, fieldPath: data.user}
      transforms: [base64]
      targets: [{select: {}, fieldPaths: [data.copy]}]
  error: [encoded again]
  never: [YW5u]

- name: also as a part of a text
  input: *secret
  rules: |
    - source: {name: login, fieldPath: data.user}
      format: postgres://${value}@db
      targets: [{select: {}, fieldPaths: [data.copy], options: {encoding: base64}}]
  error: [encoded again]
  never: [YW5u]

- name: base64 that is trimmed is still base64
  input: *secret
  rules: |
    - source: {name: login, fieldPath: data.user, options: {transforms: [trim]}}
      targets: [{select: {}, fieldPaths: [stringData.plain]}]
  error: [undecoded]

- name: a generator's literal takes plain text too
  input: |
    {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: YW5u}}
    ---
    {apiVersion: builtin, kind: SecretGenerator, metadata: {name: made}, literals: [USER=x]}
  rules: |
    - source: {name: login, fieldPath: data.user}
      targets: [{select: {kind: SecretGenerator}, fieldPaths: [literals.USER]}]
  error: [undecoded, literals]

- name: data is not renamed to stringData
  input: |
    {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: YW5u}}
  rules: |
    - sourceValue: stringData
      targets: [{select: {}, fieldPaths: [data], options: {key: true}}]
  error: [holds base64]

- name: a coerce says that twice is meant
  input: *secret
  rules: |
    - source: {name: login, fieldPath: data.user}
      targets: [{select: {}, fieldPaths: [data.copy], options: {encoding: base64, coerce: keep}}]
  changes: [['copy: ""', 'copy: "WVc1dQ=="']]

- name: so is base64 that is copied into stringData
  input: *secret
  rules: |
    - source: {name: login, fieldPath: data.user}
      targets: [{select: {}, fieldPaths: [stringData.plain]}]
  error: [undecoded]

- name: a compatible kind copies it as the built-in does
  kind: ReplacementTransformer
  input: *secret
  rules: |
    - source: {name: login, fieldPath: data.user}
      targets: [{select: {name: login}, fieldPaths: [stringData.plain]}]
  changes: [['plain: ""', 'plain: "YW5u"']]
  warns: [undecoded]

- name: a coerce states the intent
  input: *secret
  rules: |
    - source: {name: login, fieldPath: data.user}
      targets: [{select: {}, fieldPaths: [stringData.plain], options: {coerce: keep}}]
  changes: [['plain: ""', 'plain: "YW5u"']]

- name: a blank value deletes, with a note that strict passes
  input: *web
  rules: |
    - sourceValue:
      targets: [{select: {}, fieldPaths: [spec.replicas]}]
    strict: true
  changes: [["  replicas: 1\n", ""]]
  warns: ["note: ", left blank]
  hosts: false

- name: text that becomes a number gets a note
  input: &widget |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: loose
    spec:
      ratio: 1.5
      address: ""
      limits: {cpu: 1}
  rules: |
    - sourceValue: "2.0"
      targets: [{select: {}, fieldPaths: [spec.ratio]}]
  changes: [["1.5", "2.0"]]
  warns: ["note: ", "coerce: string"]
  hosts: false

- name: a piece in an empty field gets a note
  input: *widget
  rules: |
    - sourceValue: 222
      targets: [{select: {}, fieldPaths: [spec.address], options: {delimiter: ":", index: 1}}]
  changes: [['""', '":222"']]
  warns: ["note: ", had no pieces]

- name: a merge that changes a shape gets a note
  input: *widget
  rules: |
    - sourceValue: {limits: none}
      targets: [{select: {}, fieldPaths: [spec], options: {merge: true}}]
  changes: [["{cpu: 1}", none]]
  warns: ["note: ", from a map to a scalar]

- name: value on a rule is sourceValue
  input: *web
  rules: |
    - value: 2
      targets: [{select: {}, fieldPaths: [spec.replicas]}]
  error: ["did you mean `sourceValue`?"]

- name: a key at the wrong depth is told where it belongs
  input: *web
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: [spec.replicas]}]
      options: {create: true}
  error: ["`options` belongs on a target"]

- name: a JSON Pointer is shown in our spelling
  input: *web
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: [/spec/replicas], options: {create: true}}]
  error: [write spec.replicas]
  never: ["`create"]

- name: and so is a JSONPath
  input: *web
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: ["{.spec.replicas}"]}]
  error: [write spec.replicas]
  never: ["`create"]

- name: the compatible kinds read patterns as Go does
  kind: ReplacementTransformer
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: a-b.c
    spec:
      items:
      - {name: é, size: 1}
      - {name: e, size: 2}
  rules: |
    - sourceValue: "3"
      targets: [{select: {name: '[\w-.]+\Q.c\E'}, fieldPaths: ['spec.items.[name=^\w$].size']}]
  changes: [["size: 2", "size: 3"]]

- name: an indented word below an INI value is not taken away with it
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      my.ini: |
        [mysqld]
        port = 1
          skip-networking
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: ["data.[my.ini].mysqld.port"]}]
  error: [port, line]

- name: what only looks like a comment stays when the key below it goes
  input: &files |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      a.properties: |
        a=1
        #---
        # About b.
        b=2
      b.env: |
        #!/bin/sh
        b=3
      c.toml: |
        #:schema c.json
        b = 4
      d.yaml: |
        countries: [NO, SE]
      e.json: '{"dsn": "${DSN}"}'
      f.sh: "true"
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: [data.*.b]}]
  changes: [["    # About b.\n    b=2\n", ""], ["    b=3\n", ""], ["    b = 4\n", ""]]

- name: a bare word that JSON needs as a boolean gets a note
  input: *files
  rules: |
    - source: {name: files, fieldPath: "data.[d.yaml].countries"}
      targets: [{select: {}, fieldPaths: ["data.[e.json].countries"], options: {create: true}}]
  changes: [['DSN}"}', 'DSN}", "countries": [false, "SE"]}']]
  warns: ["note: ", a bare NO]

- name: a merge under a wildcard passes over a script
  input: *files
  rules: |
    - sourceValue: {size: 1}
      targets: [{select: {}, fieldPaths: ["data.[~=^[df]]"], options: {merge: true}}]
  changes: [["SE]\n", "SE]\n    size: 1\n"]]

- name: a variable cannot break the file that it is in
  input: *files
  rules: |
    - sourceValue: {DSN: 'a"b'}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["${DSN}", 'a\"b']]
  once: true

- name: nor can it add a field
  input: *files
  rules: |
    - sourceValue: {DSN: 'a", "admin": "true'}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["${DSN}", 'a\", \"admin\": \"true']]
  once: true

- name: inside the file a variable is escaped
  input: *files
  rules: |
    - sourceValue: {DSN: 'a"b'}
      targets: [{select: {}, fieldPaths: ["data.[e.json].**"], options: {variables: "${NAME}", optional: true}}]
  changes: [["${DSN}", 'a\"b']]

- name: deleting by a key that no element can have warns
  input: *web
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["spec.template.spec.containers.[nmae=app]"]}]
  changes: []
  warns: ["warning: ", "did you mean name?"]

- name: an env variable that had both values before is not reported
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: both
    env: [{name: OLD, value: a, valueFrom: {}}]
  rules: |
    - sourceValue: NEW
      targets: [{select: {}, fieldPaths: [env.0.name]}]
  changes: [[OLD, NEW]]

- name: the compatible kinds take a sign and an empty segment as the built-in does
  kind: ReplacementTransformer
  input: *web
  rules: |
    - source: {kind: Deployment, fieldPath: metadata..name}
      targets: [{select: {}, fieldPaths: [spec.template.spec.containers.+0.name]}]
  changes: [["name: app", "name: web"]]

- name: a scalar cannot be the element that a test of a key creates
  input: |
    apiVersion: example.com/v1
    kind: App
    metadata:
      name: shop
    hosts: [a]
  rules: |
    - sourceValue: b
      targets: [{select: {}, fieldPaths: ["hosts.[name=b]"], options: {create: true}}]
  error: [each run would add another]

- name: two resources that run together in a string are not edited
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: shop
    data:
      a.yaml: |
        apiVersion: v1
        kind: A
        x: 1
        apiVersion: v1
        kind: B
        x: 2
  rules: |
    - sourceValue: 5
      targets: [{select: {}, fieldPaths: ["data.[a.yaml].x"]}]
  error: ["`---` is missing"]
