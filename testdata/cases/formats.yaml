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
