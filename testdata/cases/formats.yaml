- name: an edit below a repeated key keeps the earlier entries
  input: &repeated |
    kind: Widget
    env: {a: 1}
    list: [a]
    empty: {a: 2}
    file: "a: 3"
    env: {b: 2, c: 3}
    list: [b]
    empty:
    file: "b: 4"
  rules: |
    - {sourceValue: 5, targets: [{select: {}, fieldPaths: [env.b, file.b]}]}
    - {sourceValue: null, targets: [{select: {}, fieldPaths: [env.c]}]}
    - {sourceValue: {d: 6}, targets: [{select: {}, fieldPaths: [env], options: {merge: true}}]}
    - {sourceValue: c, targets: [{select: {}, fieldPaths: [list.-, empty.b], options: {create: true}}]}
  changes:
  - ["{b: 2, c: 3}", "{b: 5, d: 6}"]
  - ["[b]", "[b, c]"]
  - ["empty:\n", "empty:\n  b: c\n"]
  - ["b: 4", "b: 5"]
  warns: [is repeated]
  once: true
  hosts: false

- name: a map that is written to a repeated key replaces all of its entries
  input: *repeated
  rules: |
    - {sourceValue: {b: 2}, targets: [{select: {}, fieldPaths: [env]}]}
  changes: [["env: {a: 1}\n", ""], [", c: 3", ""]]
  warns: [is repeated]
  hosts: false

- name: the comments beside and inside a merge key stay when that is spelled out
  input: |
    kind: Widget
    base: &base {size: 1}
    beside:
      <<: *base # beside
      own: 2
    inside:
      <<: # both
      - *base # first
      - {tag: "a # b"} # second
    items:
    - <<: *base # item
    flow: {
      own: 3,
      # above
      <<: *base, # flow
    }
  rules: |
    - {sourceValue: null, targets: [{select: {}, fieldPaths: [base]}]}
  changes:
  - ["base: &base {size: 1}\n", ""]
  - ["  <<: *base # beside\n  own: 2\n", "  own: 2\n  # beside\n  size: 1\n"]
  - ["<<: # both\n  - *base # first\n  - {tag: \"a # b\"} # second", "# both\n  # first\n  # second\n  size: 1\n  tag: \"a # b\""]
  - ["<<: *base # item", "# item\n  size: 1"]
  - ["<<: *base, # flow", "# flow\n  size: 1,"]
  once: true
  hosts: false

- name: a date of TOML stays one in TOML
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      from.toml: |
        day = 1979-05-27
        text = "1980-01-01"
        all = [07:32:00, { at = 1979-05-27 07:32:00Z }]
      to.toml: |
        label = "none"
  rules: |
    - source: {name: app, fieldPath: "data.[from.toml]"}
      targets: [{select: {}, fieldPaths: ["data.[to.toml]"], options: {merge: true}}]
    - source: {name: app, fieldPath: "data.[from.toml].day"}
      targets:
      - {select: {}, fieldPaths: ["data.[to.toml].copy", "data.[to.toml].label", metadata.labels.day], options: {create: true}}
      - {select: {}, fieldPaths: ["data.[to.toml].coerced"], options: {create: true, coerce: string}}
  changes:
  - ["metadata: {name: app}", 'metadata: {name: app, labels: {day: "1979-05-27"}}']
  - - 'label = "none"'
    - |-
      label = "1979-05-27"
          day = 1979-05-27
          text = "1980-01-01"
          all = [07:32:00, { at = 1979-05-27 07:32:00Z }]
          copy = 1979-05-27
          coerced = "1979-05-27"

- name: a standard tag gives a variable its type
  input: |
    kind: Widget
    int: !!int ${INT}
    quoted: !!int "${LONG}"
    part: &part !!int ${INT}0
    float: !!float ${FLOAT}
    whole: !!float ${INT}
    bool: !!bool ${SWITCH}
    none: !!null ${NONE}
    str: !!str ${INT}
    day: !!timestamp ${DAY}
    later: !!int ${INT}${LATER}
  rules: |
    - sourceValue: {INT: 5, LONG: "12345678", FLOAT: "1.50", SWITCH: "no", NONE: "~", DAY: "2001-02-03"}
      targets: [{select: {}, fieldPaths: ["*"], options: {variables: "${NAME}"}}]
  changes:
  - ["int: !!int ${INT}", "int: !!int 5"]
  - ['"${LONG}"', "12345678"]
  - ["${INT}0", "50"]
  - ["${FLOAT}", "1.50"]
  - ["!!float ${INT}", "!!float 5"]
  - ["${SWITCH}", "false"]
  - ["${NONE}", "null"]
  - ["!!str ${INT}", '!!str "5"']
  - ["${DAY}", '"2001-02-03"']
  - ["${INT}${LATER}", "5${LATER}"]
  hosts: false

- name: a standard tag goes when the new value is of another type
  input: |
    kind: Widget
    int: !!int 5
    day: !!timestamp 2001-02-03
    bytes: &bytes !!binary |
      aGk=
  rules: |
    - {sourceValue: some text, targets: [{select: {}, fieldPaths: [int, day, bytes]}]}
  changes:
  - ["!!int 5", some text]
  - ["!!timestamp 2001-02-03", some text]
  - ["!!binary |\n  aGk=", "|-\n  some text"]
  hosts: false
