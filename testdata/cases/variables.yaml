# Variables and transforms. The format is described in tests/cases/main.rs.

- name: each variable gets its entry, and the field its type
  input: &app |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shop
      labels:
        build: ${COUNT}
    spec:
      replicas: ${COUNT}
      template:
        spec:
          containers:
          - name: app
            args:
            - --url=https://${HOST}/${HOST}
            - echo ${HOME} $(POD_NAME) $${HOST}
  rules: |
    - sourceValue: {COUNT: "4", HOST: shop.example}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", optional: true}}]
  changes:
  - ["build: ${COUNT}", 'build: "4"']
  - ["replicas: ${COUNT}", "replicas: 4"]
  - ["//${HOST}/${HOST}", //shop.example/shop.example]

- name: exhaustive lists every variable that would be left, with its place
  input: *app
  rules: |
    - sourceValue: {HOST: shop.example}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", exhaustive: true}}]
  error: [COUNT in Deployment/shop, HOME in Deployment/shop spec.template.spec.containers.0.args.1]

- name: exhaustive takes defaults, and makes one dollar of two
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: shell
    data:
      a: x ${GIVEN:-no} ${EMPTY:=one} ${ABSENT:-two} $${GIVEN}
  rules: |
    - sourceValue: {GIVEN: here, EMPTY: ""}
      targets: [{select: {}, fieldPaths: [data.*], options: {variables: "${NAME}", exhaustive: true}}]
  changes: [["${GIVEN:-no} ${EMPTY:=one} ${ABSENT:-two} $$", "here one two $"]]
  once: true

- name: what is written is not searched again, and cannot change the structure
  input: &plain |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: plain
    data:
      __A__: __A__
      b: to __B__
  rules: |
    - sourceValue: {A: "__B__\nkind: Other", B: "a: b # c"}
      targets: [{select: {}, fieldPaths: ["data.**"], options: {variables: __NAME__}}]
  changes: [[": __A__", ": |-\n    __B__\n    kind: Other"], [to __B__, '"to a: b # c"']]
  once: true

- name: nothing replaced anywhere is one warning
  input: *plain
  rules: |
    - sourceValue: {C: x}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: __NAME__}}]
  changes: []
  warns: ["warning: ", no field has a variable]

- name: another form of the shell stays, with a warning
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: shell
    data:
      a: ${FILE%.txt} and ${FILE}
  rules: |
    - sourceValue: {FILE: a.txt}
      targets: [{select: {}, fieldPaths: [data.a], options: {variables: "${NAME}"}}]
  changes: [["and ${FILE}", and a.txt]]
  warns: ["warning: ", FILE is in a form of the shell]

- name: a field that is just a variable may become a list
  input: &widget |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: typed
    spec:
      zones: $(ZONES)
      text: in $(WHERE)
  rules: |
    - sourceValue: {ZONES: [a, b]}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: $(NAME), optional: true}}]
  changes: [[" $(ZONES)", "\n  - a\n  - b"]]

- name: a list cannot be part of a string
  input: *widget
  rules: |
    - sourceValue: {WHERE: [a, b]}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: $(NAME)}}]
  error: [spec.text, cannot be part of a string]

- name: sources without a format are a map, without those that are missing
  input: *widget
  rules: |
    - sources:
        WHERE: {kind: Widget}
        ZONES: {kind: Absent, options: {optional: true}}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: $(NAME), optional: true}}]
  changes: [[in $(WHERE), in typed]]

- name: variables need a map
  input: *widget
  rules: |
    - sourceValue: text
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: $(NAME)}}]
  error: ["`variables` needs a map"]

- name: a spelling needs the word NAME
  input: *widget
  rules: |
    - sourceValue: {A: b}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${VAR}"}}]
  error: ["targets[0].options.variables", must have NAME in it]

- name: base64 fields are searched only with encoding
  input: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: login
    data:
      user: JHtVU0VSfQ==
    stringData:
      note: for ${USER}
  rules: |
    - sourceValue: {USER: ann}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", encoding: base64, optional: true}}]
  changes: [[JHtVU0VSfQ==, YW5u]]

- name: steps run in order
  input: &out |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: steps
    data:
      out: unset
  rules: |
    - sourceValue: "  Feature/Login_Page "
      transforms: [trim, lower, {replace: {pattern: "[^a-z]+", with: "-"}}, {truncate: 13}]
      targets: [{select: {}, fieldPaths: [data.out]}]
  changes: [[unset, feature-login]]

- name: a replacement is literal text, and truncation counts characters
  input: *out
  rules: |
    - sourceValue: éa-éb
      transforms: [{replace: {pattern: (-), with: $1}}, {truncate: 5}, upper]
      targets: [{select: {}, fieldPaths: [data.out]}]
  changes: [[unset, ÉA$1É]]

- name: the encodings are of UTF-8 bytes
  input: *out
  rules: |
    - sources:
        url: {value: "a b/é~", options: {transforms: [urlencode]}}
        hex: {value: é, options: {transforms: [hex]}}
        b64: {value: é, options: {transforms: [base64]}}
      format: ${url} ${hex} ${b64}
      targets: [{select: {}, fieldPaths: [data.out]}]
  changes: [[unset, a%20b%2F%C3%A9~ c3a9 w6k=]]

# The digest is that of `printf '{"a":[1,true],"b":"é<"}' | sha256sum`.
- name: a map is hashed as JSON with sorted keys
  input: *out
  rules: |
    - sourceValue: {b: é<, a: [1, true]}
      transforms: [sha256]
      targets: [{select: {}, fieldPaths: [data.out]}]
  changes: [[unset, 184366da5b10949df9a8e5c5c86270f90af1c85dbf030e221cff49633b76ae75]]

- name: a map step gives a value of any type, for each element
  input: *widget
  rules: |
    - source: {value: [dev, prod], options: {transforms: [{map: {dev: 1, prod: 5}}]}}
      targets: [{select: {}, fieldPaths: [spec.sizes], options: {create: true}}]
  changes: [["(WHERE)\n", "(WHERE)\n  sizes:\n  - 1\n  - 5\n"]]

- name: no entry in a source's map step is a missing value, and the default is not transformed
  input: *out
  rules: |
    - source: {value: test, options: {transforms: [{map: {dev: small}}, upper], default: medium}}
      targets: [{select: {}, fieldPaths: [data.out]}]
  changes: [[unset, medium]]

- name: no entry in a rule's map step is an error
  input: *out
  rules: |
    - sourceValue: test
      transforms: [{map: {dev: small}}]
      targets: [{select: {}, fieldPaths: [data.out]}]
  error: ['has no entry for "test"']

- name: a step that is misspelt is named
  input: *out
  rules: |
    - sourceValue: x
      transforms: [lowr, {truncate: -1}]
      targets: [{select: {}, fieldPaths: [data.out]}]
  error: ["transforms[0]", "did you mean `lower`?", "transforms[1]"]

- name: in a Secret only a field that is just a variable tells its name
  input: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: login
    stringData:
      password: pa${hunter2}
      token: ${API_TOKEN}
  rules: |
    - sourceValue: {USER: ann}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", exhaustive: true}}]
  error: [API_TOKEN in Secret/login stringData.token, "*** in Secret/login stringData.password"]
  never: [hunter2]

- name: a variable that stays in base64 is an error under exhaustive
  input: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: login
    data:
      user: JHtVU0VSfQ==
      raw: ${USER}
      script: JHtIT01FfQ==
  rules: |
    - sourceValue: {USER: ann}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", exhaustive: true, optional: true}}]
  error: [data.user, "encoding: base64", data.raw, stringData]
  never: [data.script]

- name: a value arrives whole in a file that parses
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data:
      a.yaml: |
        a: ${A} # of ${N}
        n: ${N}
      b.json: |
        {"b": "${B}"}
  rules: |
    - sourceValue: {A: 'x #y', B: 'C:\new', N: 3}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["${A}", '"x #y"'], ["${B}", 'C:\\new'], ["of ${N}", of 3], ["n: ${N}", "n: 3"]]
  once: true

- name: a file that does not parse yet takes literals
  input: &unparsed |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data:
      a.json: |
        {"n": ${N}, "s": "${S}"}
  rules: |
    - sourceValue: {N: '[1, 2]', S: a}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["${N}", "[1, 2]"], ["${S}", a]]
  once: true

- name: there a value that would not read back is an error
  input: *unparsed
  rules: |
    - sourceValue: {N: 1, S: 'C:\new'}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  error: [read back, JSON]

- name: exhaustive fills in keys
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data:
      ${A}.conf: x # kept
      b: y
  rules: |
    - sourceValue: {A: app}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", exhaustive: true}}]
  changes: [["${A}", app]]
  once: true

- name: exhaustive leaves no variable in place of base64
  input: &bundle |
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: a}
    spec: {caBundle: "${CA}"}
  rules: |
    - sourceValue: {CA: YQ==}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", exhaustive: true}}]
  error: [CA, caBundle, "coerce: keep"]

- name: the fix for that works
  input: *bundle
  rules: |
    - sourceValue: {CA: YQ==}
      targets: [{select: {}, fieldPaths: ["spec.caBundle"], options: {variables: "${NAME}", coerce: keep}}]
  changes: [["${CA}", YQ==]]
  once: true

- name: JSON is known without an ending too
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data:
      config: |
        {"a": "${A}"}
  rules: |
    - sourceValue: {A: 'a"b'}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["${A}", 'a\"b']]
  once: true

- name: a value arrives whole in Helm values, an inline patch and a file within a file
  input: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: shop
      annotations:
        app.yaml: |
          inner.json: |
            {"path": "${P}"}
    spec:
      source:
        helm:
          values: |
            password: ${V}
        kustomize:
          patches:
          - patch: |
              data:
                word: ${V}
  rules: |
    - sourceValue: {V: "abc #def", P: 'C:\new'}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes:
  - ['"${P}"', '"C:\\new"']
  - ["password: ${V}", 'password: "abc #def"']
  - ["word: ${V}", 'word: "abc #def"']

- name: a tag in a file reads back as it was typed
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: shop
    data:
      values.yaml: |
        tag: ${T}
        ratio: ${T}
  rules: |
    - sourceValue: {T: "8.0"}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["tag: ${T}", 'tag: "8.0"'], ["ratio: ${T}", "ratio: 8.0"]]

- name: exhaustive does not leave a variable in the apiVersion
  input: |
    apiVersion: example.com/${V}
    kind: App
    metadata:
      name: shop
  rules: |
    - sourceValue: {V: v1}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}", exhaustive: true}}]
  error: [left behind, apiVersion]

- name: a variable may be all of a file
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: shop
    data:
      config.yaml: |
        ${V}
  rules: |
    - sourceValue: {V: "a: 1"}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["${V}", "a: 1"]]
