# What an edit keeps of the text around it.

- name: a comment stays on its line when the value grows or shrinks
  hosts: false
  input: |
    kind: Widget
    a: old # one
    b: # two
        - x
    c: | # three
        text
    d: # four
  rules: |
    - {sourceValue: "l1\nl2\n", targets: [{select: {}, fieldPaths: [a]}]}
    - {sourceValue: 1, targets: [{select: {}, fieldPaths: [b, c], options: {coerce: keep}}]}
    - {sourceValue: {k: [v]}, targets: [{select: {}, fieldPaths: [d]}]}
  changes:
  - ["old # one\n", "| # one\n  l1\n  l2\n"]
  - ["# two\n    - x\n", "1 # two\n"]
  - ["| # three\n    text\n", "1 # three\n"]
  - ["# four\n", "# four\n  k:\n      - v\n"]

- name: a replaced list keeps the elements that stay, with their comments
  hosts: false
  input: |
    kind: Widget
    hosts:
    - a # first
    # The important one
    - 'b'
    args: ["x","z"]
  rules: |
    - {sourceValue: [b, c], targets: [{select: {}, fieldPaths: [hosts]}]}
    - {sourceValue: w, targets: [{select: {}, fieldPaths: [args.-]}]}
  changes: [["- a # first\n", ""], ["'b'\n", "'b'\n- 'c'\n"], ['"z"', '"z","w"']]

- name: writing the value that is there changes nothing
  hosts: false
  input: |
    kind: Widget
    mode: 0x1F
    text: >-
      one
      two
    map: {b: 2,   a: 1}
  rules: |
    - {sourceValue: 31, targets: [{select: {}, fieldPaths: [mode]}]}
    - {sourceValue: one two, targets: [{select: {}, fieldPaths: [text]}]}
    - {sourceValue: {a: 1, b: 2}, targets: [{select: {}, fieldPaths: [map]}]}
  changes: []

- name: a block scalar does not take in the comment below it
  hosts: false
  input: |
    kind: Widget
    a: old
      # deep comment
    b: 1
  rules: |
    - {sourceValue: "l1\nl2\n", targets: [{select: {}, fieldPaths: [a]}]}
  changes: [[old, '"l1\nl2\n"']]

- name: an alias stays if it is still true, and is spelled out as it was written if not
  hosts: false
  input: |
    kind: Widget
    both: &both {v: 1}
    same: *both
    base: &base {v: 1, on: yes, ref: !Ref x}
    copy: *base
    merged:
      <<: *base
  rules: |
    - {sourceValue: 2, targets: [{select: {}, fieldPaths: [both.v, same.v, base.v], options: {followAliases: false}}]}
  changes:
  - ["&both {v: 1", "&both {v: 2"]
  - ["&base {v: 1", "&base {v: 2"]
  - ["copy: *base", "copy:\n  v: 1\n  on: yes\n  ref: !Ref x"]
  - ["<<: *base\n", "<<: *base\n  v: 1\n"]

- name: an anchored element can become a list
  hosts: false
  input: |
    kind: Widget
    list:
    - &a ~
    dashes: [cat, -,
      x]
  rules: |
    - {sourceValue: [1], targets: [{select: {}, fieldPaths: [list.0]}]}
    - {sourceValue: null, targets: [{select: {}, fieldPaths: ["dashes.[=x]"]}]}
  changes: [["&a ~", "&a\n  - 1"], ["  x]", "  ]"]]

- name: a block scalar that starts under its key is replaced beside it
  hosts: false
  input: "kind: Widget\na:\n|\n  text\nb: 1\n"
  rules: |
    - {sourceValue: 2, targets: [{select: {}, fieldPaths: [a], options: {coerce: keep}}]}
  changes: [["\n|\n  text", " 2"]]

- name: a tab in an empty line stays for as long as the hosts accept it
  input: "apiVersion: v1\nkind: A\nmetadata: {name: a}\na: one\n \t\nb: two\n \t\nc: 3\n"
  rules: |
    - {sourceValue: word, targets: [{select: {name: a}, fieldPaths: [a]}]}
    - {sourceValue: "yes", targets: [{select: {name: a}, fieldPaths: [b]}]}
  changes: [[one, word], ["two\n \t", "\"yes\"\n "]]

- name: a change beside an escape does not split it
  input: |
    apiVersion: v1
    kind: A
    metadata: {name: a}
    a: "x\\n"
    b: "\u0041-0"
    c: "x\"y"
  rules: |
    - {sourceValue: "xn", targets: [{select: {name: a}, fieldPaths: [a]}]}
    - {sourceValue: "A-z", targets: [{select: {name: a}, fieldPaths: [b]}]}
    - {sourceValue: "x y", targets: [{select: {name: a}, fieldPaths: [c]}]}
  changes: [['"x\\n"', '"xn"'], ['x\"y', 'x y'], ['"\u0041-0"', '"A-z"']]

- name: a key is added after one that has no value
  input: |
    apiVersion: v1
    kind: A
    metadata: {name: a}
    one: {a: }
    lines: {
      a:
    }
  rules: |
    - {sourceValue: 1, targets: [{select: {name: a}, fieldPaths: [one.b, lines.b], options: {create: true}}]}
  changes: [["{a: }", "{a: , b: 1 }"], ["  a:\n", "  a: ,\n  b: 1\n"]]
  hosts: false

- name: a merge key goes when its anchor is no longer a map
  input: |
    apiVersion: v1
    kind: A
    metadata: {name: a}
    base: &base {k: v}
    copy:
      <<: [*base]
  rules: |
    - {sourceValue: [], targets: [{select: {name: a}, fieldPaths: [base], options: {coerce: keep, followAliases: false}}]}
  changes: [["{k: v}", "[]"], ["<<: [*base]", "k: v"]]

- name: a key on two lines becomes explicit when it gets a value
  input: |
    apiVersion: v1
    kind: A
    metadata: {name: a}
    set: {two
      words}
  rules: |
    - {sourceValue: 1, targets: [{select: {name: a}, fieldPaths: [set.two words]}]}
  changes: [["{two", "{? two"], ["words}", "words: 1}"]]
  hosts: false

- name: the comment above a merge key goes along when that is spelled out
  input: |
    kind: Widget
    base: &base {size: 1}
    more:
      # Shared with the base.
      <<: *base
      own: 2
  rules: |
    - {sourceValue: null, targets: [{select: {}, fieldPaths: [base]}]}
  changes:
  - ["base: &base {size: 1}\n", ""]
  - ["  # Shared with the base.\n  <<: *base\n  own: 2\n", "  own: 2\n  # Shared with the base.\n  size: 1\n"]
  hosts: false

- name: an edit beside an escaped line break keeps the other escapes
  input: |
    kind: Widget
    a.yaml: "a: old\n# caf\xe9\nb: \u00e9\n"
  rules: |
    - {sourceValue: null, targets: [{select: {}, fieldPaths: ["[a.yaml].a"]}]}
  changes: [['a: old\n', ""]]
  hosts: false
