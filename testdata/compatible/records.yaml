# What kustomize's built-in gives for each input. Do not edit: see docs/development.md.
a created annotation is a string:
  w/metadata/annotations/build: '123'
a created field's type is inferred from its text:
  w/spec/a: 7
  w/spec/b: true
  w/spec/c: 1.1
  w/spec/d: null
  w/spec/e: null
  w/spec/f: yes
a created label that spells a number:
  w/metadata/labels/release: 1.2
a dash in a source finds nothing in an empty list: 'panic: runtime error: index out of range [-1]'
a dash in a source is the last element:
  w/spec/out: last
a dash in a target: 'Error: unable to find or create field "spec.args.-" in replacement target: wrong node kind: expected MappingNode but got SequenceNode: node contents:'
a fraction over an integer: 'Error: map[string]interface {}(nil): yaml: cannot decode !!float `1.5` as a !!int'
a later rule sees what an earlier one wrote:
  cart/metadata/name: basket
  cart/spec/id: basket
  till/spec/out: basket
a literal beside a source: 'Error: value and resource selectors are mutually exclusive'
a literal that is no string: 'Error: plugin ReplacementTransformer.builtin.[noGrp]/rules.[noNs] fails configuration: error unmarshaling JSON: while decoding JSON: json: cannot unmarshal number into Go struct field ReplacementField.replacements.Replacement.sourceValue of type string'
a map as a piece:
  w/spec/address: db::rw
a map or a list is replaced whole:
  w/spec/byPort:
  - --log-level
  - --log
  - last
  w/spec/copy:
    '80': http
  w/spec/env:
  - --log-level
  - --log
  - last
  w/spec/limits:
    '80': http
a map over a string:
  w/spec/out: ''
a map over an integer: 'Error: map[string]interface {}(nil): yaml: cannot decode !!null `` as a !!int'
a map over null: {}
a matcher in a source is exact, and takes the first match:
  w/spec/out: second
a matcher in a target is an unanchored pattern, and takes every match:
  w/spec/args/0: new
  w/spec/args/1: new
  w/spec/env/0/value: new
  w/spec/env/1/value: new
  w/spec/env/2/value: new
a matcher of scalars in a source is exact:
  w/spec/out: --log
a null literal alone: 'Error: replacements must specify a source and at least one target'
a null literal beside a source is ignored:
  w/spec/out: w
a null target: 'panic: runtime error: invalid memory address or nil pointer dereference'
a number or a boolean stays one:
  w/spec/count: 7
  w/spec/ratio: 2.25
  w/spec/ready: true
a path goes on into JSON, and creates there:
  files/data/compact: '{"host":"new","port":443,"user":"new"}'
a path goes on into YAML:
  files/data/short: 'host: new'
a piece of a created field:
  w/spec/a: new
  w/spec/b: :new
  w/spec/c: 'new:'
a piece of a map: 'Error: delimiter option can only be used with scalar nodes'
a rule without targets: {}
a source has to be one resource: 'Error: multiple matches for selector Widget.[noVer].[noGrp]/[noName].[noNs]'
a source inside a string: 'Error: error looking up replacement source: wrong node kind: expected MappingNode but got ScalarNode: node contents:'
a source's delimiter takes a piece, by default the first:
  w/spec/count: 5432
  w/spec/out: db
a source's field has to exist: 'Error: fieldPath `spec.absent` is missing for replacement source [noKind].[noVer].[noGrp]/w.[noNs]'
a source's index has to be in the list: 'Error: fieldPath `spec.args.3` is missing for replacement source [noKind].[noVer].[noGrp]/w.[noNs]'
a source's name is no pattern: 'Error: nothing selected by [noKind].[noVer].[noGrp]/til.*.[noNs]'
a source's piece before the start: 'Error: options.index -1 is out of bounds for value db:5432:rw'
a source's piece past the end: 'Error: options.index 3 is out of bounds for value db:5432:rw'
a star before a string: {}
a star in a source: 'Error: error looking up replacement source: wildcard is not supported in PathGetter'
a star needs an element that has the field: 'Error: unable to find field "spec.env.*.absent" in replacement target'
a star needs an element, even with create: 'Error: unable to find or create field "spec.noList.*.k" in replacement target'
a star over a map: 'Error: unable to find field "spec.limits.*" in replacement target: wrong node kind: expected SequenceNode but got MappingNode: node contents:'
a star skips the elements that lack the field:
  w/spec/env/0/value: new
  w/spec/env/1/value: new
  w/spec/env/2/value: new
  w/spec/env/3/value: new
a star with create fills in the elements that lack the field:
  w/spec/env/0/value: new
  w/spec/env/1/value: new
  w/spec/env/2/value: new
  w/spec/env/3/value: new
  w/spec/env/4/value: new
a string stays a string:
  w/spec/address: '1.10'
  w/spec/blank: 'false'
  w/spec/digits: '0.5'
  w/spec/out: '1'
a target may select nothing: {}
a target needs select: 'Error: target must specify resources to select'
a target's delimiter replaces a piece, by default the first:
  w/spec/address: cache:5432:ro
a target's field is its name:
  till/metadata/name: one
a target's name is an anchored pattern:
  cart-db/spec/id: pattern
  cart/spec/out: whole
a target's piece outside the text is prepended or appended, without padding:
  w/spec/address: new:db:5432:rw
  w/spec/out: old--new
a word over a number inside JSON: {}
a word over an integer: 'Error: map[string]interface {}(nil): yaml: cannot decode !!str `many` as a !!int'
a word over null: 'Error: map[string]interface {}(nil): yaml: cannot decode !!str `new` as a !!null'
an alias keeps its value when its anchor is edited:
  w/spec/base/zone: new
  w/spec/copy/size: new
  w/spec/host: new
an anchored matcher misses a quoted value: 'Error: unable to find field "spec.env.[name=^QUOTED$].value" in replacement target'
an empty list as a source: 'Error: fieldPath `spec.noList` is missing for replacement source [noKind].[noVer].[noGrp]/w.[noNs]'
an empty map as a source: 'Error: fieldPath `spec.noMap` is missing for replacement source [noKind].[noVer].[noGrp]/w.[noNs]'
an empty reject entry rejects nothing:
  cart-db/spec/out: new
  cart/spec/out: new
  till/spec/out: new
an empty select takes all, and a source's field is its name:
  cart-db/spec/out: till
  cart/spec/out: till
  till/spec/out: till
an empty string is a source:
  w/spec/out: ''
an encoding:
  w/spec/out: new
an index without a delimiter is ignored:
  w/spec/out: db:5432:rw
an unknown key:
  w/metadata/name: new
brackets around a key without dots: 'Error: unable to find field "spec.[out]" in replacement target: list path element must contain fieldName=fieldValue for element to match'
brackets hold a key with dots, and a leading dot is ignored:
  w/metadata/annotations/example.com/owner: new
  w/spec/out: ops
create appends an element for a matcher, and infers its type:
  w/spec/env/5:
    name: PORT
    value: new
  w/spec/ports:
  - name: new
    port: 80
create appends at the index after the last:
  w/spec/args/3: new
  w/spec/made:
  - k: new
create below a string: 'Error: unable to find or create field "spec.out.k" in replacement target: wrong node kind: expected MappingNode but got ScalarNode: node contents:'
create below an empty string: 'Error: unable to find or create field "spec.blank.k" in replacement target: wrong node kind: expected MappingNode but got : node contents:'
create below null: {}
create leaves no gap in a list: 'Error: unable to find or create field "spec.args.4" in replacement target: index 4 specified but only 3 elements found'
digits as the key of a map: 'Error: unable to find field "spec.byPort.80" in replacement target: wrong node kind: expected SequenceNode but got MappingNode: node contents:'
each selected resource has to have the field: 'Error: unable to find field "metadata.annotations.team" in replacement target'
either the id or the labels of a reject entry reject:
  cart-db/spec/out: new
group, version and kind are patterns too:
  cart-db/spec/id: kind
  cart/spec/id: kind
  till/spec/out: group
keys in another letter case:
  w/spec/made: new
labels and annotations select:
  cart/spec/out: label
  till/spec/out: annotation
later paths get what a rule wrote over its own source:
  w/spec/blank: old-old
  w/spec/out: old-old
null is no source: 'Error: fieldPath `spec.nothing` is missing for replacement source [noKind].[noVer].[noGrp]/w.[noNs]'
over a map, a field keeps its type and a literal's is inferred:
  w/spec/byPort: 7
  w/spec/limits: '7'
previous ids count for sources, select and reject:
  eu-cart/spec/a: one
  till/spec/b: one
the layout of a document inside a string:
  files/data/block: |-
    # The database
    db:
      host: new
  files/data/spaced: '{"host":"new","port":80}'
the namespace default finds a source that has none:
  cart-db/spec/out: one
  cart/spec/out: one
  till/spec/out: one
the namespace default finds no target that has none:
  cart-db/spec/out: new
'the path l.+0 in {l: [old]}':
  w/spec/l/0: new
'the path l.[="1"] in {l: ["1", 1]}':
  w/spec/l/0: new
'the path l.[name=].k in {l: [{name: a, k: old}, {k: old}]}':
  w/spec/l/0/k: new
'the path l.[name=a=b].k in {l: [{name: a=b, k: old}]}':
  w/spec/l/0/k: new
'the path l.[value="1"].k in {l: [{value: "1", k: a}, {value: 1, k: b}]}':
  w/spec/l/0/k: new
'the path l.[value=''1''].k in {l: [{value: ''1'', k: a}, {value: 1, k: b}]}':
  w/spec/l/0/k: new
'the path m.$ref in {m: {$ref: old}}':
  w/spec/m/$ref: new
'the path m.- in {m: {''-'': old}}':
  w/spec/m/-: new
'the path m.- in {m: {k: old}}':
  w/spec/m/-: new
'the path m.-.k in {m: {''-'': {k: old}}}':
  w/spec/m/-/k: new
'the path m.a b in {m: {a b: old}}':
  w/spec/m/a b: new
'the path m.a\.b/c in {m: {a.b/c: old}}':
  w/spec/m/a.b/c: new
'the path m.l[name=x] in {m: {''l[name=x]'': old}}':
  w/spec/m/l[name=x]: new
'the path m.made in m:    k: old':
  w/spec/m/made: null
'the path m.made in {m: {k: old}}':
  w/spec/m/made: ''
'the path m.made in {m: {}}':
  w/spec/m/made: ''
'the path m.made.deeper in {m: {k: old}}':
  w/spec/m/made:
    deeper: ''
the pattern ^.*\Bx.*$ in a path:
  w/spec/l/3/k: hit
the pattern ^.*\Bx.*$ in a selector:
  axb/spec/k: hit
the pattern ^.*\bx.*$ in a path:
  w/spec/l/12/k: hit
  w/spec/l/13/k: hit
  w/spec/l/14/k: hit
  w/spec/l/17/k: hit
the pattern ^.*\bx.*$ in a selector:
  a{x}/spec/k: hit
  x1/spec/k: hit
  x١/spec/k: hit
  éx/spec/k: hit
the pattern ^[\w-.]+$ in a path:
  w/spec/l/0/k: hit
  w/spec/l/1/k: hit
  w/spec/l/13/k: hit
  w/spec/l/2/k: hit
  w/spec/l/3/k: hit
  w/spec/l/4/k: hit
the pattern ^[\w-.]+$ in a selector:
  a-b.c/spec/k: hit
  a.b/spec/k: hit
  a/spec/k: hit
  ab/spec/k: hit
  axb/spec/k: hit
  x1/spec/k: hit
the pattern ^\141b$ in a path:
  w/spec/l/1/k: hit
the pattern ^\141b$ in a selector:
  ab/spec/k: hit
the pattern ^\<a\>$ in a path:
  w/spec/l/9/k: hit
the pattern ^\<a\>$ in a selector:
  <a>/spec/k: hit
the pattern ^\Qa+\Eb?$ in a path:
  w/spec/l/5/k: hit
the pattern ^\Qa+\Eb?$ in a selector:
  a+b/spec/k: hit
the pattern ^\Qa.b\E$ in a path:
  w/spec/l/2/k: hit
the pattern ^\Qa.b\E$ in a selector:
  a.b/spec/k: hit
the pattern ^\W+$ in a path:
  w/spec/l/10/k: hit
  w/spec/l/11/k: hit
the pattern ^\W+$ in a selector:
  é/spec/k: hit
  αβγ/spec/k: hit
the pattern ^\p{Greek}+$ in a path:
  w/spec/l/10/k: hit
the pattern ^\p{Greek}+$ in a selector:
  αβγ/spec/k: hit
the pattern ^\p{^Greek}+$ in a path:
  w/spec/l/0/k: hit
  w/spec/l/1/k: hit
  w/spec/l/11/k: hit
  w/spec/l/12/k: hit
  w/spec/l/13/k: hit
  w/spec/l/14/k: hit
  w/spec/l/15/k: hit
  w/spec/l/16/k: hit
  w/spec/l/17/k: hit
  w/spec/l/2/k: hit
  w/spec/l/3/k: hit
  w/spec/l/4/k: hit
  w/spec/l/5/k: hit
  w/spec/l/6/k: hit
  w/spec/l/7/k: hit
  w/spec/l/8/k: hit
  w/spec/l/9/k: hit
the pattern ^\p{^Greek}+$ in a selector:
  <a>/spec/k: hit
  a b/spec/k: hit
  a&b/spec/k: hit
  a+b/spec/k: hit
  a-b.c/spec/k: hit
  a.b/spec/k: hit
  a/spec/k: hit
  a[b/spec/k: hit
  ab/spec/k: hit
  axb/spec/k: hit
  a{x}/spec/k: hit
  a~b/spec/k: hit
  a b/spec/k: hit
  x1/spec/k: hit
  x١/spec/k: hit
  é/spec/k: hit
  éx/spec/k: hit
the pattern ^\w+$ in a path:
  w/spec/l/0/k: hit
  w/spec/l/1/k: hit
  w/spec/l/13/k: hit
  w/spec/l/3/k: hit
the pattern ^\w+$ in a selector:
  a/spec/k: hit
  ab/spec/k: hit
  axb/spec/k: hit
  x1/spec/k: hit
the pattern ^a[+~~]b$ in a path:
  w/spec/l/5/k: hit
  w/spec/l/7/k: hit
the pattern ^a[+~~]b$ in a selector:
  a+b/spec/k: hit
  a~b/spec/k: hit
the pattern ^a[[.]b$ in a path:
  w/spec/l/2/k: hit
  w/spec/l/8/k: hit
the pattern ^a[[.]b$ in a selector:
  a.b/spec/k: hit
  a[b/spec/k: hit
the pattern ^a[a&&b]b$ in a path:
  w/spec/l/6/k: hit
the pattern ^a[a&&b]b$ in a selector:
  a&b/spec/k: hit
the pattern ^a\Sb$ in a path:
  w/spec/l/16/k: hit
  w/spec/l/2/k: hit
  w/spec/l/3/k: hit
  w/spec/l/5/k: hit
  w/spec/l/6/k: hit
  w/spec/l/7/k: hit
  w/spec/l/8/k: hit
the pattern ^a\Sb$ in a selector:
  a&b/spec/k: hit
  a+b/spec/k: hit
  a.b/spec/k: hit
  a[b/spec/k: hit
  axb/spec/k: hit
  a~b/spec/k: hit
  a b/spec/k: hit
the pattern ^a\sb$ in a path:
  w/spec/l/15/k: hit
the pattern ^a\sb$ in a selector:
  a b/spec/k: hit
the pattern ^a{x}$ in a path:
  w/spec/l/17/k: hit
the pattern ^a{x}$ in a selector:
  a{x}/spec/k: hit
the pattern ^x\D$ in a path:
  w/spec/l/14/k: hit
the pattern ^x\D$ in a selector:
  x١/spec/k: hit
the pattern ^x\d$ in a path:
  w/spec/l/13/k: hit
the pattern ^x\d$ in a selector:
  x1/spec/k: hit
the word yes over a boolean: 'Error: map[string]interface {}(nil): yaml: cannot decode !!str `yes` as a !!bool'
