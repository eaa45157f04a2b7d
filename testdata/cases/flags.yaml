# Flags and literals in lists. The format is described in tests/cases/main.rs.

- name: a negative number is a value
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--retries, -1s]
  rules: |
    - sourceValue: 5s
      targets: [{select: {}, fieldPaths: ["args.--retries"]}]
  changes: [["args: [--retries, -1s]", "args: [--retries, 5s]"]]

- name: a negative number is written as a value
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--retries, 5s]
  rules: |
    - sourceValue: -1s
      targets: [{select: {}, fieldPaths: ["args.--retries"]}]
  changes: [["args: [--retries, 5s]", "args: [--retries, -1s]"]]

- name: a dash is a value
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--log, "-", app]
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["args.--log"]}]
  changes: [["args: [--log, \"-\", app]", "args: [app]"]]

- name: true leaves a switch alone
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--reload, app]
  rules: |
    - sourceValue: true
      targets: [{select: {}, fieldPaths: ["args.--reload"]}]
  changes: []

- name: yes leaves a switch alone
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--reload]
  rules: |
    - sourceValue: "yes"
      targets: [{select: {}, fieldPaths: ["args.--reload"]}]
  changes: []

- name: a boolean is written in the words that are there
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--appendonly, "yes"]
  rules: |
    - sourceValue: false
      targets: [{select: {}, fieldPaths: ["args.--appendonly"]}]
  changes: [["args: [--appendonly, \"yes\"]", "args: [--appendonly, \"no\"]"]]

- name: no may be one mode among several
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--appendfsync, "everysec"]
  rules: |
    - sourceValue: "no"
      targets: [{select: {}, fieldPaths: ["args.--appendfsync"]}]
  changes: [["args: [--appendfsync, \"everysec\"]", "args: [--appendfsync, \"no\"]"]]

- name: a one-letter flag is not joined
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-q]
  rules: |
    - sourceValue: x
      targets: [{select: {}, fieldPaths: ["args.-n"], options: {create: true}}]
  changes: [["args: [-q]", "args: [-q, -n, x]"]]

- name: a one-letter flag gets its value after it
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-n, -q]
  rules: |
    - sourceValue: x
      targets: [{select: {}, fieldPaths: ["args.-n"]}]
  changes: [["args: [-n, -q]", "args: [-n, x, -q]"]]

- name: a one-letter switch is turned on by its presence
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-q]
  rules: |
    - sourceValue: true
      targets: [{select: {}, fieldPaths: ["args.-v"], options: {create: true}}]
  changes: [["args: [-q]", "args: [-q, -v]"]]

- name: a one-letter switch is turned off by its absence
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-q, file]
  rules: |
    - sourceValue: false
      targets: [{select: {}, fieldPaths: ["args.-q"], options: {create: true}}]
  changes: [["args: [-q, file]", "args: [file]"]]

- name: a one-letter flag cannot take a flag
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-n, x]
  rules: |
    - sourceValue: --y
      targets: [{select: {}, fieldPaths: ["args.-n"]}]
  error: ["long name"]

- name: a flag that is renamed to one letter is split
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--lines=x, file]
  rules: |
    - sourceValue: -n
      targets: [{select: {}, fieldPaths: ["args.--lines"], options: {key: true, optional: true}}]
  changes: [["args: [--lines=x, file]", "args: [-n, x, file]"]]

- name: a one-dash flag goes before the first argument
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [serve, -port=80, file]
  rules: |
    - sourceValue: info
      targets: [{select: {}, fieldPaths: ["args.-level"], options: {create: true}}]
  changes: [["args: [serve, -port=80, file]", "args: [serve, -port=80, -level=info, file]"]]

- name: a one-dash flag does not follow what may be an argument
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-debug, file]
  rules: |
    - sourceValue: info
      targets: [{select: {}, fieldPaths: ["args.-level"], options: {create: true}}]
  changes: [["args: [-debug, file]", "args: [-level=info, -debug, file]"]]

- name: a one-dash flag follows the program
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    command: [app, file]
  rules: |
    - sourceValue: info
      targets: [{select: {}, fieldPaths: ["command.-level"], options: {create: true}}]
  changes: [["app,", "app, -level=info,"]]

- name: a flag is not appended to a script
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    command: [sh, -c]
    args: [app --workers=2]
  rules: |
    - sourceValue: 8
      targets: [{select: {}, fieldPaths: ["args.--workers"], options: {create: true}}]
  error: ["shell's script"]

- name: a shell may be wrapped, and have options
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [tini, --, /bin/bash, -euo, pipefail, -c, app]
  rules: |
    - sourceValue: 8
      targets: [{select: {}, fieldPaths: ["args.--workers"], options: {create: true}}]
  error: ["shell's script"]

- name: a script may pass its arguments on
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    command: [sh, -c]
    args: ['app "$@"', --]
  rules: |
    - sourceValue: 8
      targets: [{select: {}, fieldPaths: ["args.--workers"], options: {create: true}}]
  changes: [["args: ['app \"$@\"', --]", "args: ['app \"$@\"', --, --workers=8]"]]

- name: a shell that runs a file passes its arguments on
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    command: [sh]
    args: [run.sh]
  rules: |
    - sourceValue: 8
      targets: [{select: {}, fieldPaths: ["args.--workers"], options: {create: true}}]
  changes: [["args: [run.sh]", "args: [run.sh, --workers=8]"]]

- name: a flag is not merged into a script
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    command: [sh, -c]
    args: [app]
  rules: |
    - sourceValue: [--workers=8]
      targets: [{select: {}, fieldPaths: ["args"], options: {merge: true}}]
  error: ["shell's script"]

- name: a merge keeps a flag with its value
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [--min, x, --old=a, --, file]
  rules: |
    - sourceValue: [--max, x, --old, a]
      targets: [{select: {}, fieldPaths: ["args"], options: {merge: true}}]
  changes: [["args: [--min, x, --old=a, --, file]", "args: [--min, x, --old=a, --max, x, --, file]"]]

- name: a merge repeats a flag for another value
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-c, a=1]
  rules: |
    - sourceValue: [-c, b=2, -c, a=1]
      targets: [{select: {}, fieldPaths: ["args"], options: {merge: true}}]
  changes: [["args: [-c, a=1]", "args: [-c, a=1, -c, b=2]"]]

- name: a setting is deleted with its flag
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-c, a=1, -c, b=2]
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["args.a"]}]
  changes: [["args: [-c, a=1, -c, b=2]", "args: [-c, b=2]"]]

- name: a setting is created with its flag
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    args: [-c, a=1]
  rules: |
    - sourceValue: 2
      targets: [{select: {}, fieldPaths: ["args.b"], options: {create: true}}]
  changes: [["args: [-c, a=1]", "args: [-c, a=1, -c, b=2]"]]

- name: a literal keeps its quotes
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata: {name: a}
    configMapGenerator:
    - name: a
      literals:
      - A="a b"
  rules: |
    - sourceValue: c
      targets: [{select: {kind: Kustomization}, fieldPaths: ["configMapGenerator.0.literals.A"]}]
  changes: [["a b", "c"]]
  hosts: false

- name: a literal is read without its quotes
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata: {name: a}
    configMapGenerator:
    - name: a
      literals:
      - A="a b"
  rules: |
    - sourceValue: a b
      targets: [{select: {kind: Kustomization}, fieldPaths: ["configMapGenerator.0.literals.A"]}]
  changes: []
  hosts: false

- name: a literal gets quotes that kustomize can remove
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata: {name: a}
    configMapGenerator:
    - name: a
      literals:
      - A=a
  rules: |
    - sourceValue: '"b"'
      targets: [{select: {kind: Kustomization}, fieldPaths: ["configMapGenerator.0.literals.A"]}]
  changes: [["A=a", "A=\"\"b\"\""]]
  hosts: false

- name: literals merge by name
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata: {name: a}
    configMapGenerator:
    - name: a
      literals:
      - A="a"
      - B=b
  rules: |
    - sourceValue: [{name: a, literals: [C=c, B=x, A=a]}]
      targets: [{select: {kind: Kustomization}, fieldPaths: ["configMapGenerator"], options: {merge: true}}]
  changes: [["B=b", "B=x\n  - C=c"]]
  hosts: false

- name: a default leaves a literal alone
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata: {name: a}
    configMapGenerator:
    - name: a
      literals:
      - A=a
  rules: |
    - sourceValue: [A=x, B=b]
      targets: [{select: {kind: Kustomization}, fieldPaths: ["configMapGenerator.0.literals"], options: {merge: true, overwrite: false}}]
  changes: [["A=a", "A=a\n  - B=b"]]
  hosts: false

- name: a literal is not inserted beside its namesake
  input: |
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata: {name: a}
    configMapGenerator:
    - name: a
      literals:
      - A=a
  rules: |
    - sourceValue: [A=x]
      targets: [{select: {kind: Kustomization}, fieldPaths: ["configMapGenerator.0.literals.0"], options: {insert: before}}]
  changes: []
  hosts: false
