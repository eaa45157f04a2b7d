# Sources, formats, parts of strings, lists and Secrets.

- name: self pairs wildcards, with a format and a default
  input: &deploy |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      template:
        spec:
          containers:
          - {name: a, image: "r:5000/a:1.10", args: [--host=@H@, "@H@:@H@"]}
          - {name: b, image: b}
  rules: |
    - sources:
        name: {self: true, fieldPath: spec.template.spec.containers.*.name}
        tag: {self: true, fieldPath: spec.template.spec.containers.*.image, options: {pattern: ":([^:/]+)$", default: latest}}
        app: {self: true}
      format: $${x}/${app}/${name}@${tag}
      targets: [{select: {kind: Deployment}, fieldPaths: ["spec.template.spec.containers.*.env.[name=ID].value"], options: {create: true}}]
  changes:
  - ['@H@"]}', '@H@"], env: [{name: ID, value: "${x}/web/a@1.10"}]}']
  - ["image: b}", 'image: b, env: [{name: ID, value: "${x}/web/b@latest"}]}']

- name: a self source that every element lacks is missing
  input: *deploy
  rules: |
    - source: {self: true, fieldPath: spec.template.spec.containers.*.workingDir}
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.*.image]}]
  error: ["replacements[0].source", "has no spec.template.spec.containers.*.workingDir", default]

- name: an optional self source does not excuse a missing target
  input: *deploy
  rules: |
    - source: {self: true, fieldPath: spec.template.spec.containers.*.name, options: {optional: true}}
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.*.workingDir]}]
  error: ["replacements[0].targets[0]", "create: true"]

- name: a gathered list is cut element by element and joined
  input: *deploy
  rules: |
    - source: {kind: Deployment, fieldPath: spec.template.spec.containers.*.image, options: {delimiter: ":", index: last}}
      format: <${value}>
      targets: [{select: {kind: Deployment}, fieldPaths: [metadata.annotations.tags], options: {create: true, delimiter: +}}]
  changes: [["{name: web}", "{name: web, annotations: {tags: <1.10>+<b>}}"]]

- name: a list is not text
  input: *deploy
  rules: |
    - sources: {all: {kind: Deployment, fieldPath: spec.template.spec.containers.*.name}}
      format: ${all}
      targets: [{select: {kind: Deployment}, fieldPaths: [metadata.name]}]
  error: [sources.all, delimiter]

- name: a placeholder is replaced everywhere under a wildcard
  input: *deploy
  rules: |
    - sourceValue: $1
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.*.args.*], options: {placeholder: "@H@"}}]
  changes: [["=@H@", "=$1"], ["@H@:@H@", "$1:$1"]]

- name: no match is a warning, and nothing to delete is not
  input: *deploy
  rules: |
    - sourceValue: x
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.1.image], options: {pattern: "{{tag}}"}}]
    - sourceValue: null
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.*.image], options: {pattern: "^r:5000/"}}]
  changes: [["r:5000/", ""]]
  warns: ["replacements[0]", no match]
  never: ["replacements[1]"]

- name: an index before the first prepends, and one past the end appends
  once: true
  input: *deploy
  rules: |
    - sourceValue: x
      targets:
      - {select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.1.image], options: {delimiter: /, index: -1}}
      - {select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.1.image], options: {delimiter: ":", index: 7}}
  changes: [["image: b", "image: x/b:x"]]

- name: a source index out of range is an error
  input: *deploy
  rules: |
    - source: {kind: Deployment, options: {delimiter: "-", index: 1}}
      targets: [{select: {kind: Deployment}, fieldPaths: [metadata.name]}]
  error: [index 1 is out of range, '"web"']

- name: lists merge by name, and a null default deletes
  input: *deploy
  rules: |
    - sourceValue: [{name: b, image: null, tty: "true"}, {name: c}]
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers], options: {merge: true}}]
    - source: {kind: Absent, options: {default: null}}
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.args]}]
  changes: [[', args: [--host=@H@, "@H@:@H@"]', ""], ["image: b}", "tty: true}\n      - {name: c}"]]

- name: a map does not merge into a list
  input: *deploy
  rules: |
    - sourceValue: {name: c}
      targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers], options: {merge: true}}]
  error: [a map cannot be merged into a list]

- name: base64, a document and a pattern together
  input: &secrets |
    apiVersion: v1
    kind: Secret
    metadata: {name: s}
    data:
      password: aHVudGVyMjI=
      app.json: eyJ1cmwiOiAicGc6Ly91Om9sZEBkYiJ9
      binary: /w==
      broken: "not base64!"
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: c}
    data: {k: plain}
  rules: |
    - source: {kind: Secret, fieldPath: data.password, options: {encoding: base64}}
      targets: [{select: {kind: Secret}, fieldPaths: ["data.[app.json].url"], options: {encoding: base64, pattern: ":([^:]*)@"}}]
  changes: [[eyJ1cmwiOiAicGc6Ly91Om9sZEBkYiJ9, eyJ1cmwiOiAicGc6Ly91Omh1bnRlcjIyQGRiIn0=]]

- name: base64 that is copied or passed through needs no text
  input: *secrets
  rules: |
    - source: {kind: Secret, fieldPath: data.password}
      targets: [{select: {kind: Secret}, fieldPaths: [data.broken]}]
    - source: {kind: Secret, fieldPath: data.binary, options: {encoding: base64}}
      targets: [{select: {kind: ConfigMap}, fieldPaths: [data.k], options: {encoding: base64}}]
  changes: [[not base64!, aHVudGVyMjI=], [plain, /w==]]

- name: a merged map is encoded value by value
  input: *secrets
  rules: |
    - sourceValue: {port: 5432, broken: null}
      targets: [{select: {kind: Secret}, fieldPaths: [data], options: {merge: true, encoding: base64}}]
  changes: [['broken: "not base64!"', "port: NTQzMg=="]]

- name: bad base64 is an error that does not show it
  input: *secrets
  rules: |
    - source: {kind: Secret, fieldPath: data.broken, options: {encoding: base64}}
      targets: [{select: {kind: ConfigMap}, fieldPaths: [data.k]}]
  error: [Secret/s data.broken, not valid base64]
  never: [base64!]

- name: binary data is not text
  input: *secrets
  rules: |
    - source: {kind: Secret, fieldPath: data.binary, options: {encoding: base64}}
      targets: [{select: {kind: ConfigMap}, fieldPaths: [data.k]}]
  error: [binary data]

- name: a delete inside a Secret's value needs the encoding
  input: *secrets
  rules: |
    - sourceValue: null
      targets: [{select: {kind: Secret}, fieldPaths: ["data.[app.json].url"]}]
  error: ["encoding: base64"]

- name: a secret stays one through a format, a resource and a split
  input: *secrets
  rules: |
    - source: {kind: Secret, fieldPath: data.password, options: {encoding: base64}}
      format: a,${value}
      targets: [{select: {kind: ConfigMap}, fieldPaths: [data.k, metadata.name]}]
    - source: {kind: ConfigMap, fieldPath: data.k, options: {delimiter: t}}
      targets: [{select: {kind: ConfigMap}, fieldPaths: [data.k], options: {coerce: int}}]
  error: ["replacements[1]", "***"]
  never: [hun, er22, aHVu]

- name: a value on its way to a Secret is hidden before it gets there
  input: *secrets
  rules: |
    - source: {kind: ConfigMap, fieldPath: data.k, options: {delimiter: ",", index: 3}}
      targets: [{select: {name: s}, fieldPaths: [stringData.k], options: {create: true}}]
  error: [out of range]
  never: [plain]

- name: a piece is added to the element that a matcher creates
  input: &bare-pod |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels: {app.kubernetes.io/name: web}
    spec:
      containers:
      - name: app
        args: [--a]
        volumeMounts: [{name: certs, mountPath: /old}]
  rules: |
    - {sourceValue: debug, targets: [{select: {name: web}, fieldPaths: ["spec.containers.0.args.[=--log]"], options: {create: true, delimiter: "=", index: 1}}]}
  changes: [["[--a]", "[--a, --log=debug]"]]
  once: true

- name: a name that a merged list repeats is paired by the other keys
  input: *bare-pod
  rules: |
    - sourceValue: [{name: certs, mountPath: /a}, {name: certs, mountPath: /old, readOnly: true}]
      targets: [{select: {name: web}, fieldPaths: [spec.containers.0.volumeMounts], options: {merge: true}}]
  changes: [["/old}", "/old, readOnly: true}, {name: certs, mountPath: /a}"]]

- name: deleting a dotted key without its brackets warns
  input: *bare-pod
  rules: |
    - {sourceValue: null, targets: [{select: {name: web}, fieldPaths: [metadata.labels.app.kubernetes.io/name]}]}
  changes: []
  warns: [nothing to delete, "[app.kubernetes.io/name]"]

- name: a tag in an inline value is refused
  input: *bare-pod
  rules: |
    - {sourceValue: !password , targets: [{select: {name: web}, fieldPaths: [spec.containers.0.args.0]}]}
  error: [sourceValue, needs quotes]
  hosts: false

- name: copying a tag warns, and a boolean stays one over a bare yes
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      app.yaml: |
        password: !secret db
        copy: none
        enabled: yes
      other: text
  rules: |
    - {source: {name: app, fieldPath: "data.[app.yaml].password"}, targets: [{select: {name: app}, fieldPaths: ["data.[app.yaml].copy"]}]}
    - {sourceValue: false, targets: [{select: {name: app}, fieldPaths: ["data.[app.yaml].enabled"]}]}
  changes: [[none, db], ["yes", "false"]]
  warns: [without its YAML tags]

- name: a value that went into a Secret is hidden where it came from
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      password: hunter2
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData: {password: old}
  rules: |
    - {source: {name: app, fieldPath: data.password}, targets: [{select: {name: login}, fieldPaths: [stringData.password]}]}
    - {sourceValue: 1, targets: [{select: {name: app}, fieldPaths: [data.password], options: {coerce: bool}}]}
  error: [ConfigMap/app]
  never: [hunter2]

- name: so is one that an error would describe
  input: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData: {password: old}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data: {password: hunter2}
  rules: |
    - {source: {name: app, fieldPath: data.password}, targets: [{select: {name: login}, fieldPaths: [stringData.password]}]}
    - {sourceValue: 1, targets: [{select: {name: app}, fieldPaths: [data.password.inner]}]}
  error: [ConfigMap/app has no data.password.inner]
  never: [hunter2]

- name: a Secret inside a template is hidden too
  input: |
    apiVersion: example.com/v1
    kind: Template
    metadata: {name: all}
    objects:
    - {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}
  rules: |
    - {sourceValue: hunter3, targets: [{select: {name: all}, fieldPaths: [objects.0.stringData.password], options: {coerce: int}}]}
  error: [cannot be an integer]
  never: [hunter2, hunter3]

- name: a document that went into a Secret is hidden where it came from
  input: &credentials |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData: {login: admin}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data: {adminUrl: x, login: '{"password":"hunter2"}'}
  rules: |
    - {source: {name: app, fieldPath: data.login}, targets: [{select: {name: login}, fieldPaths: [stringData.login]}]}
    - {sourceValue: 1, targets: [{select: {name: app}, fieldPaths: [data.login.password.inner]}]}
  error: [has no data.login.password.inner]
  never: [hunter2]

- name: a key is shown although a secret is the same word
  input: *credentials
  rules: |
    - {sourceValue: new, targets: [{select: {name: login}, fieldPaths: [stringData.login]}]}
    - {sourceValue: 1, targets: [{select: {name: app}, fieldPaths: [data.missing]}]}
  error: ["found: adminUrl, login"]

- name: the error is that of the first field in order
  input: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {a: x}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: second}, data: {b: x}}
  rules: |
    - {sourceValue: new, targets: [{select: {kind: ConfigMap}, fieldPaths: [data.a, data.b]}]}
  error: [ConfigMap/first has no data.b]
  hosts: false

- name: annotations that the host needs cannot become a scalar
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
      annotations: {config.kubernetes.io/local-config: "true"}
  rules: |
    - {sourceValue: x, targets: [{select: {name: app}, fieldPaths: [metadata.annotations], options: {coerce: keep}}]}
  error: [must stay a map]
