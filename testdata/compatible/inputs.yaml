# Inputs for kustomize's built-in and for the compatible kinds. The built-in's results are in records.yaml.
# We give the same, unless an input has `instead` or `refuses`. Such an input either fails in the
# built-in and is one of our additions, or is among the differences that docs/migrating.md lists.

# Selecting resources

- name: a target's name is an anchored pattern
  resources: &shop |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: cart, labels: {tier: front}}
    spec: {id: one, out: old}
    ---
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: cart-db, namespace: default, labels: {tier: back}}
    spec: {id: two, out: old}
    ---
    apiVersion: example.org/v2
    kind: Gadget
    metadata: {name: till, namespace: prod, labels: {tier: back}, annotations: {team: pay}}
    spec: {id: three, out: old}
  rules:
  - {sourceValue: whole, targets: [{select: {name: cart}, fieldPaths: [spec.out]}]}
  - {sourceValue: pattern, targets: [{select: {name: "cart-.*|til"}, fieldPaths: [spec.id]}]}
- name: group, version and kind are patterns too
  resources: *shop
  rules:
  - {sourceValue: group, targets: [{select: {group: "example.(org|net)"}, fieldPaths: [spec.out]}]}
  - {sourceValue: kind, targets: [{select: {version: "v[01]", kind: ".*dget"}, fieldPaths: [spec.id]}]}
- name: labels and annotations select
  resources: *shop
  rules:
  - {sourceValue: label, targets: [{select: {labelSelector: "tier notin (back)"}, fieldPaths: [spec.out]}]}
  - {sourceValue: annotation, targets: [{select: {annotationSelector: team}, fieldPaths: [spec.out]}]}
- name: a source's name is no pattern
  resources: *shop
  rules: [{source: {name: "til.*"}, targets: &all-out [{select: {}, fieldPaths: [spec.out]}]}]
  says: no resource matches
- name: a source has to be one resource
  resources: *shop
  rules: [{source: {kind: Widget}, targets: *all-out}]
  says: 2 resources match
- name: an empty select takes all, and a source's field is its name
  resources: *shop
  rules: [{source: {kind: Gadget}, targets: *all-out}]
- name: a target's field is its name
  resources: *shop
  rules: [{source: {name: cart, fieldPath: spec.id}, targets: [{select: {kind: Gadget}}]}]
- name: a target may select nothing
  resources: *shop
  rules: [{sourceValue: new, targets: [{select: {name: absent}, fieldPaths: [spec.out]}]}]
- name: a target needs select
  resources: *shop
  rules: [{sourceValue: new, targets: [{fieldPaths: [spec.out]}]}]
  says: has no `select`
- name: the namespace default finds a source that has none
  resources: *shop
  rules: [{source: {name: cart, namespace: default, fieldPath: spec.id}, targets: *all-out}]
- name: the namespace default finds no target that has none
  resources: *shop
  rules: [{sourceValue: new, targets: [{select: {namespace: default}, fieldPaths: [spec.out]}]}]
- name: either the id or the labels of a reject entry reject
  resources: *shop
  rules:
  - sourceValue: new
    targets: [{select: {}, reject: [{kind: Gadget, labelSelector: tier=front}], fieldPaths: [spec.out]}]
- name: an empty reject entry rejects nothing
  resources: *shop
  rules: [{sourceValue: new, targets: [{select: {}, reject: [{}], fieldPaths: [spec.out]}]}]
- name: previous ids count for sources, select and reject
  resources: |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: eu-cart
      namespace: prod
      annotations:
        team: shop
        internal.config.kubernetes.io/previousKinds: Widget
        internal.config.kubernetes.io/previousNames: cart
        internal.config.kubernetes.io/previousNamespaces: default
    spec: {id: one, a: old, b: old}
    ---
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: till}
    spec: {id: two, a: old, b: old}
  rules:
  - source: {name: cart, fieldPath: spec.id}
    targets:
    - {select: {name: cart, namespace: default}, fieldPaths: [spec.a]}
    - {select: {}, reject: [{name: cart}], fieldPaths: [spec.b]}

# Paths

- name: a matcher in a source is exact, and takes the first match
  resources: &widget |
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: w
      labels:
        tier: web
      annotations:
        example.com/owner: ops
    spec:
      out: old
      count: 1
      ready: false
      ratio: 0.5
      digits: "7"
      blank: ""
      nothing: null
      address: db:5432:rw
      noMap: {}
      noList: []
      limits:
        cpu: low
      byPort:
        "80": http
      args:
      - --log-level
      - --log
      - last
      env:
      - name: HOSTNAME
        value: first
      - name: HOST
        value: second
      - name: HOST
        value: third
      - name: "QUOTED"
        value: fourth
      - name: BARE
  rules: [{source: {name: w, fieldPath: "spec.env.[name=HOST].value"}, targets: *all-out}]
- name: a matcher in a target is an unanchored pattern, and takes every match
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: ["spec.env.[name=HOST].value", "spec.args.[=log]"]}]}]
- name: an anchored matcher misses a quoted value
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: ["spec.env.[name=^QUOTED$].value"]}]}]
  instead: {w/spec/env/3/value: new}
- name: a matcher of scalars in a source is exact
  resources: *widget
  rules: [{source: {name: w, fieldPath: "spec.args.[=--log]"}, targets: *all-out}]
- name: a dash in a source is the last element
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.args.-}, targets: *all-out}]
- name: a dash in a source finds nothing in an empty list
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.noList.-}, targets: *all-out}]
  says: has no spec.noList.-
- name: a dash in a target
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.args.-], options: &create {create: true}}]}]
  instead: {w/spec/args/3: new}
- name: a star in a source
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.env.*.name}, targets: *all-out}]
  says: the value is a list
- name: a star skips the elements that lack the field
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.env.*.value]}]}]
- name: a star with create fills in the elements that lack the field
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.env.*.value], options: *create}]}]
- name: a star needs an element that has the field
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.env.*.absent]}]}]
  says: has no spec.env.*.absent
- name: a star needs an element, even with create
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.noList.*.k], options: *create}]}]
  says: has no spec.noList.*.k
- name: a star over a map
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.limits.*]}]}]
  instead: {w/spec/limits/cpu: new}
- name: a source's index has to be in the list
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.args.3}, targets: *all-out}]
  says: has no spec.args.3
- name: create appends at the index after the last
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.args.3, spec.made.0.k], options: *create}]}]
- name: create leaves no gap in a list
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.args.4], options: *create}]}]
  says: has no spec.args.4
- name: digits as the key of a map
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.byPort.80]}]}]
  instead: {w/spec/byPort/80: new}
- name: brackets hold a key with dots, and a leading dot is ignored
  resources: *widget
  rules:
  - {source: {name: w, fieldPath: "metadata.annotations.[example.com/owner]"}, targets: [{select: {}, fieldPaths: [.spec.out]}]}
  - {sourceValue: new, targets: [{select: {}, fieldPaths: ["metadata.annotations.[example.com/owner]"]}]}
- name: brackets around a key without dots
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: ["spec.[out]"]}]}]
  instead: {w/spec/out: new}
- name: a source's field has to exist
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.absent}, targets: *all-out}]
  says: has no spec.absent
- name: null is no source
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.nothing}, targets: *all-out}]
  says: has no spec.nothing
- name: an empty map as a source
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.noMap}, targets: [{select: {}, fieldPaths: [spec.limits]}]}]
  instead: {w/spec/limits: {}}
- name: an empty list as a source
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.noList}, targets: [{select: {}, fieldPaths: [spec.args]}]}]
  instead: {w/spec/args: []}
- name: an empty string is a source
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.blank}, targets: *all-out}]
- name: each selected resource has to have the field
  resources: *shop
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [metadata.annotations.team]}]}]
  says: Widget/cart has no
- name: create appends an element for a matcher, and infers its type
  resources: *widget
  rules:
  - sourceValue: new
    targets: [{select: {}, fieldPaths: ["spec.env.[name=PORT].value", "spec.ports.[port=80].name"], options: *create}]
- name: create below null
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.nothing.k], options: *create}]}]
  instead: {w/spec/nothing: {k: new}}
- name: create below a string
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.out.k], options: *create}]}]
  says: has no spec.out.k
- name: create below an empty string
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.blank.k], options: *create}]}]
  instead: {w/spec/blank: "k: new\n"}

# Types

- name: a string stays a string
  resources: *widget
  rules:
  - {source: {name: w, fieldPath: spec.count}, targets: *all-out}
  - {source: {name: w, fieldPath: spec.ready}, targets: [{select: {}, fieldPaths: [spec.blank]}]}
  - {source: {name: w, fieldPath: spec.ratio}, targets: [{select: {}, fieldPaths: [spec.digits]}]}
  - {sourceValue: "1.10", targets: [{select: {}, fieldPaths: [spec.address]}]}
- name: a number or a boolean stays one
  resources: *widget
  rules:
  - {source: {name: w, fieldPath: spec.digits}, targets: [{select: {}, fieldPaths: [spec.count]}]}
  - {sourceValue: "true", targets: [{select: {}, fieldPaths: [spec.ready]}]}
  - {sourceValue: "2.25", targets: [{select: {}, fieldPaths: [spec.ratio]}]}
- name: a word over an integer
  resources: *widget
  rules: [{sourceValue: many, targets: [{select: {}, fieldPaths: [spec.count]}]}]
  says: is an integer
- name: a fraction over an integer
  resources: *widget
  rules: [{sourceValue: "1.5", targets: [{select: {}, fieldPaths: [spec.count]}]}]
  says: is an integer
- name: the word yes over a boolean
  resources: *widget
  rules: [{sourceValue: "yes", targets: [{select: {}, fieldPaths: [spec.ready]}]}]
  says: is a boolean
- name: a word over null
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.nothing], options: *create}]}]
  instead: {w/spec/nothing: new}
- name: a created field's type is inferred from its text
  resources: *widget
  rules:
  - {source: {name: w, fieldPath: spec.digits}, targets: [{select: {}, fieldPaths: [spec.a], options: *create}]}
  - {sourceValue: "true", targets: [{select: {}, fieldPaths: [spec.b], options: *create}]}
  - {sourceValue: "1.10", targets: [{select: {}, fieldPaths: [spec.c], options: *create}]}
  - {sourceValue: "null", targets: [{select: {}, fieldPaths: [spec.d], options: *create}]}
  - {sourceValue: "", targets: [{select: {}, fieldPaths: [spec.e], options: *create}]}
  - {sourceValue: "yes", targets: [{select: {}, fieldPaths: [spec.f], options: *create}]}
- name: a created annotation is a string
  resources: *widget
  rules: [{sourceValue: "123", targets: [{select: {}, fieldPaths: [metadata.annotations.build], options: *create}]}]
- name: a created label that spells a number
  resources: *widget
  rules: [{sourceValue: "1.20", targets: [{select: {}, fieldPaths: [metadata.labels.release], options: *create}]}]
  instead: {w/metadata/labels/release: "1.20"}
- name: a map over a string
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.limits}, targets: *all-out}]
  refuses: true
  says: the value is a map
- name: a map over an integer
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.limits}, targets: [{select: {}, fieldPaths: [spec.count]}]}]
  says: the value is a map
- name: a map over null
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.limits}, targets: [{select: {}, fieldPaths: [spec.nothing]}]}]
  instead: {w/spec/nothing: {cpu: low}}
- name: a map or a list is replaced whole
  resources: *widget
  rules:
  - {source: {name: w, fieldPath: spec.byPort}, targets: [{select: {}, fieldPaths: [spec.limits, spec.copy], options: *create}]}
  - {source: {name: w, fieldPath: spec.args}, targets: [{select: {}, fieldPaths: [spec.env, spec.byPort]}]}
- name: over a map, a field keeps its type and a literal's is inferred
  resources: *widget
  rules:
  - {source: {name: w, fieldPath: spec.digits}, targets: [{select: {}, fieldPaths: [spec.limits]}]}
  - {sourceValue: "7", targets: [{select: {}, fieldPaths: [spec.byPort]}]}
- name: a literal that is no string
  resources: *widget
  rules: [{sourceValue: 7, targets: [{select: {}, fieldPaths: [spec.count]}]}]
  instead: {w/spec/count: 7}
- name: a null literal beside a source is ignored
  resources: *widget
  rules: [{source: {name: w}, sourceValue: null, targets: *all-out}]
- name: a null literal alone
  resources: *shop
  rules: [{sourceValue: null, targets: [{select: {name: till}, fieldPaths: [spec.out]}]}]
  instead: {till/spec: {id: three}}
- name: a literal beside a source
  resources: *widget
  rules: [{source: {name: w}, sourceValue: new, targets: *all-out}]
  says: exclude each other

# Delimiters

- name: a source's delimiter takes a piece, by default the first
  resources: *widget
  rules:
  - {source: {name: w, fieldPath: spec.address, options: {delimiter: ":", index: 1}}, targets: [{select: {}, fieldPaths: [spec.count]}]}
  - {source: {name: w, fieldPath: spec.address, options: {delimiter: ":"}}, targets: *all-out}
- name: a source's piece past the end
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.address, options: {delimiter: ":", index: 3}}, targets: *all-out}]
  says: index 3 is out of range
- name: a source's piece before the start
  resources: *widget
  rules: [{source: {name: w, fieldPath: spec.address, options: {delimiter: ":", index: -1}}, targets: *all-out}]
  says: cannot be negative
- name: a target's delimiter replaces a piece, by default the first
  resources: *widget
  rules:
  - {sourceValue: ro, targets: [{select: {}, fieldPaths: [spec.address], options: {delimiter: ":", index: 2}}]}
  - {sourceValue: cache, targets: [{select: {}, fieldPaths: [spec.address], options: {delimiter: ":"}}]}
- name: a target's piece outside the text is prepended or appended, without padding
  resources: *widget
  rules:
  - sourceValue: new
    targets:
    - {select: {}, fieldPaths: [spec.address], options: {delimiter: ":", index: -2}}
    - {select: {}, fieldPaths: [spec.out], options: {delimiter: "--", index: 9}}
- name: a piece of a created field
  resources: *widget
  rules:
  - sourceValue: new
    targets:
    - {select: {}, fieldPaths: [spec.a], options: {create: true, delimiter: ":", index: 0}}
    - {select: {}, fieldPaths: [spec.b], options: {create: true, delimiter: ":", index: 2}}
    - {select: {}, fieldPaths: [spec.c], options: {create: true, delimiter: ":", index: -1}}
- name: a piece of a map
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.limits], options: {delimiter: ":", index: 1}}]}]
  says: the field is a map
- name: a map as a piece
  resources: *widget
  rules:
  - source: {name: w, fieldPath: spec.limits}
    targets: [{select: {}, fieldPaths: [spec.address], options: {delimiter: ":", index: 1}}]
  refuses: true
  says: the value is a map
- name: an index without a delimiter is ignored
  resources: *widget
  rules:
  - source: {name: w, fieldPath: spec.address, options: {index: 1}}
    targets: [{select: {}, fieldPaths: [spec.out], options: {index: 1, delimiter: ""}}]

# Documents inside strings

- name: a path goes on into YAML
  resources: &files |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: files
    data:
      out: unset
      short: "host: old"
      compact: '{"host":"old","port":80}'
      spaced: '{"port": 80, "host": "old"}'
      block: |
        # The database
        db:
            host: old
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [data.short.host]}]}]
- name: a path goes on into JSON, and creates there
  resources: *files
  rules:
  - {sourceValue: new, targets: [{select: {}, fieldPaths: [data.compact.host, data.compact.user], options: *create}]}
  - {sourceValue: "443", targets: [{select: {}, fieldPaths: [data.compact.port]}]}
- name: the layout of a document inside a string
  resources: *files
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [data.spaced.host, data.block.db.host]}]}]
  instead:
    files/data/spaced: '{"port": 80, "host": "new"}'
    files/data/block: "# The database\ndb:\n    host: new\n"
- name: a source inside a string
  resources: *files
  rules: [{source: {name: files, fieldPath: data.compact.host}, targets: [{select: {}, fieldPaths: [data.out]}]}]
  instead: {files/data/out: old}
- name: a word over a number inside JSON
  resources: *files
  rules: [{sourceValue: http, targets: [{select: {}, fieldPaths: [data.compact.port]}]}]
  refuses: true
  says: is an integer
- name: a star before a string
  resources: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec: {files: [{text: '{"host":"old"}'}]}
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.files.*.text.host]}]}]
  instead: {w/spec/files/0/text: '{"host":"new"}'}

# The config, and the order of rules

- name: keys in another letter case
  resources: *widget
  rules: [{SourceValue: new, Targets: [{SELECT: {Name: w}, fieldpaths: [spec.made], options: {Create: true}}]}]
- name: an unknown key
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPath: spec.out}]}]
  refuses: true
  says: unknown key "fieldPath"
- name: a rule without targets
  resources: *widget
  rules: [{sourceValue: new, targets: []}]
- name: a null target
  resources: *widget
  rules: [{sourceValue: new, targets: [null]}]
  says: expected a map, found null
- name: an encoding
  resources: *widget
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.out], options: {encoding: base64}}]}]
  instead: {w/spec/out: bmV3}
- name: a later rule sees what an earlier one wrote
  resources: *shop
  rules:
  - {sourceValue: basket, targets: [{select: {name: cart}, fieldPaths: [metadata.name, spec.id]}]}
  - {source: {name: basket, fieldPath: spec.id}, targets: [{select: {name: till}, fieldPaths: [spec.out]}]}
- name: later paths get what a rule wrote over its own source
  resources: *widget
  rules:
  - source: {name: w, fieldPath: spec.out}
    targets:
    - {select: {}, fieldPaths: [spec.out], options: {delimiter: "-", index: 1}}
    - {select: {}, fieldPaths: [spec.blank]}
- name: an alias keeps its value when its anchor is edited
  resources: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      host: &host old
      probe: *host
      base: &base {zone: old, size: old}
      copy: *base
  rules: [{sourceValue: new, targets: [{select: {}, fieldPaths: [spec.host, spec.base.zone, spec.copy.size]}]}]
