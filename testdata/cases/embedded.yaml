# Documents inside strings.

- name: JSON keeps its layout, and gains members in it
  input: &files |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      app.json: |
        {
            "url": "h\u00e9\/old",
            "drop": 1
        }
      multi.yaml: |
        a: {inner: '{"deep":1}'}
        ---
        b: 1
      app.toml: |
        top = 1
        [db]
        # Who connects
        user = 'me'
        motd = """
        hello old
        bye"""
      app.properties: |
        hosts = one,\
                old,\
                three
      app.env: |
        export URL="pg://${HOST}:old/app"
      app.ini: |
        [php]
        extension=gd
        extension=old
        url: http://h/?q=1
      run.sh: "echo: a: b"
  rules: |
    - {sourceValue: null, targets: [{select: {name: app}, fieldPaths: ["data.[app.json].drop"]}]}
    - {sourceValue: [1, "a\"b"], targets: [{select: {name: app}, fieldPaths: ["data.[app.json].add.list"], options: {create: true}}]}
  changes:
  - - '"drop": 1'
    - "\"add\": {\n            \"list\": [\n                1,\n                \"a\\\"b\"\n            ]\n        }"

- name: a partial edit leaves the spelling of the rest, in every format
  input: *files
  rules: |
    - sourceValue: new
      targets:
      - select: {name: app}
        fieldPaths:
        - data.[app.json].url
        - data.[app.toml].db.motd
        - data.[app.properties].hosts
        - data.[app.env].URL
        - data.[app.ini].php.extension
        options: {placeholder: old}
  changes: [[/old, /new], [hello old, hello new], ["old,\\", "new,\\"], [":old/", ":new/"], ["=old", "=new"]]

- name: each format escapes what it must
  input: *files
  rules: |
    - sourceValue: "a b\nx=\"$é\""
      targets:
      - select: {name: app}
        fieldPaths: ["data.[app.toml].db.user", "data.[app.properties].a.b", "data.[app.env].NEW"]
        options: {create: true}
  changes:
  - ["'me'", '"a b\nx=\"$é\""']
  - ["three\n", "three\n    a.b = a b\\nx=\"$\\u00e9\"\n"]
  - ["/app\"\n", "/app\"\n    export NEW='a b\n    x=\"$é\"'\n"]

- name: INI cannot hold a line break
  input: *files
  rules: |
    - {sourceValue: "a\n[evil]", targets: [{select: {name: app}, fieldPaths: ["data.[app.ini].php.url"]}]}
  error: ["replacements[0].targets[0]", INI]

- name: TOML has no null
  input: *files
  rules: |
    - {sourceValue: [1, null], targets: [{select: {name: app}, fieldPaths: ["data.[app.toml].list"], options: {create: true}}]}
  error: ["replacements[0].targets[0]", null cannot be written as TOML]

- name: keys and sections come and go
  input: *files
  rules: |
    - {sourceValue: null, targets: [{select: {name: app}, fieldPaths: ["data.[app.toml].db.user", "data.[app.ini].php.url"]}]}
    - {sourceValue: 5, targets: [{select: {name: app}, fieldPaths: ["data.[app.toml].pool.max", "data.[app.ini].pool.max"], options: {create: true}}]}
  changes:
  - ["    # Who connects\n    user = 'me'\n", ""]
  - ["bye\"\"\"\n", "bye\"\"\"\n\n    [pool]\n    max = 5\n"]
  - ["    url: http://h/?q=1\n", "\n    [pool]\n    max=5\n"]

- name: a path goes to the documents that have it, nests, and creates in the first
  input: *files
  rules: |
    - source: {name: app, fieldPath: "data.[app.toml].db.user"}
      targets:
      - {select: {name: app}, fieldPaths: ["data.[multi.yaml].b", "data.[multi.yaml].a.inner.deep", "data.[multi.yaml].c"], options: {create: true}}
  changes: [["1}'}\n", "\"me\"}'}\n    c: me\n"], ["b: 1", "b: me"]]

- name: a wildcard passes over a script, and says so
  input: *files
  rules: |
    - {sourceValue: 2, targets: [{select: {name: app}, fieldPaths: ["data.*.top"]}]}
  changes: [["top = 1", "top = 2"]]
  warns: ["data.[run.sh] was skipped"]

- name: merge acts on the document in a string, and a missing file is created
  input: *files
  rules: |
    - sourceValue: {drop: 2}
      targets: [{select: {name: app}, fieldPaths: ["data.[app.json]"], options: {merge: true}}]
    - sourceValue: 2
      targets: [{select: {name: app}, fieldPaths: ["data.[new.yaml].a.b"], options: {create: true}}]
  changes: [['"drop": 1', '"drop": 2'], ["a: b\"\n", "a: b\"\n  new.yaml: |\n    a:\n      b: 2\n"]]

- name: a document that does not parse is named, with the position
  input: &broken |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      app.json: "{\n  \"a\": 1,\n,}"
      commented: "{\"a\": 1,\n // why\n \"b\": 2}"
      text: hello
  rules: |
    - {sourceValue: 2, targets: [{select: {name: app}, fieldPaths: ["data.[app.json].a"]}]}
  error: ["ConfigMap/app data.[app.json]", "JSON: line 3, column 1"]

- name: JSON with comments is not taken for YAML
  input: *broken
  rules: |
    - {sourceValue: null, targets: [{select: {name: app}, fieldPaths: [data.commented.b]}]}
  changes: [[",\\n // why\\n \\\"b\\\": 2}", "\\n }"]]
  once: true

- name: plain text is not a document
  input: *broken
  rules: |
    - {sourceValue: 2, targets: [{select: {name: app}, fieldPaths: [data.text.a], options: {create: true}}]}
  error: [text and not a document]

- name: the lines under a bare INI key are its value
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      app.ini: |
        bare
          more
        other=1
      last: key
  rules: |
    - {sourceValue: x, targets: [{select: {name: app}, fieldPaths: ["data.[app.ini].bare"]}]}
  changes: [["bare\n      more", "bare=x"]]

- name: a line is added after an ending that would take it in
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      header.ini: "[db]"
      bare.ini: "[db]\n  port = 1\n[other]\nflag\n"
      open.properties: "hosts=one,\\"
  rules: |
    - sourceValue: new
      targets:
      - select: {name: app}
        fieldPaths: ["data.[header.ini].db.k", "data.[bare.ini].other.k", "data.[open.properties].k"]
        options: {create: true}
  changes:
  - ['"[db]"', '"[db]\nk=new"']
  - ['flag\n', 'flag\nk = new\n']
  - ['one,\\', 'one,\\\n\nk=new']

- name: an INI edit that would make a line continue another is refused
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      app.ini: "a = 1\n  b = 2\n  flag\n"
  rules: |
    - {sourceValue: null, targets: [{select: {name: app}, fieldPaths: ["data.[app.ini].b"]}]}
  error: [ConfigMap/app, app.ini, cannot be written as INI]

- name: an env value keeps its variables and gains none
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      app.env: |
        URL=pg://${USER}:PW@db
        KEY="$old"
      other: text
  rules: |
    - {sourceValue: "a&b", targets: [{select: {name: app}, fieldPaths: ["data.[app.env].URL"], options: {placeholder: PW, optional: true}}]}
    - {sourceValue: $new, targets: [{select: {name: app}, fieldPaths: ["data.[app.env].KEY"]}]}
  changes: [["pg://${USER}:PW@db", '"pg://${USER}:a&b@db"'], ['"$old"', "'$new'"]]

- name: create under a wildcard passes over text, and with merge starts a file
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      EMPTY: ""
      URL: http://example.com
      tab.yaml: "\t"
      feed.properties: "\flog=1"
  rules: |
    - {sourceValue: {log: 1}, targets: [{select: {name: app}, fieldPaths: ["data.[new.json]"], options: {create: true, merge: true}}]}
    - {sourceValue: 2, targets: [{select: {name: app}, fieldPaths: [data.*.log], options: {create: true}}]}
  changes: [['"\t"', '"\t\nlog: 2\n"'], ['log=1"', "log=2\"\n  new.json: \"{\\\"log\\\": 2}\""]]

- name: what lies between two edits to one value keeps its spelling
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      app.env: |
        a=FIRST/${KEPT}/SECOND
        run="$(pwd)"
      app.properties: |
        a=THIRD,\
          http\://x,\
          FOURTH
      app.toml: |
        a = """FIFTH
        \u00e9 SIXTH"""
      other: text
  rules: |
    - {sourceValue: new, targets: [{select: {name: app}, fieldPaths: [data.*.a], options: {pattern: "[A-Z]+(?:ST|ND|RD|TH)", optional: true}}]}
    - {sourceValue: $(id), targets: [{select: {name: app}, fieldPaths: ["data.[app.env].run"]}]}
  changes: [[FIRST, new], [SECOND, new], [THIRD, new], [FOURTH, new], [FIFTH, new], [SIXTH, new], ['"$(pwd)"', "'$(id)'"]]

- name: an equals sign in an INI value does not become its separator
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data: {app.ini: "url:old"}
  rules: |
    - {sourceValue: a=b, targets: [{select: {name: app}, fieldPaths: ["data.[app.ini].url"]}]}
  changes: [[":old", ": a=b"]]
