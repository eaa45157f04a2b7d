# What is an image, and where its parts are. The format is described in tests/cases/main.rs.

- name: a picture is no image
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    a: {image: logo.png, backgroundImage: img/bg.png}
    b: {image: /img/Logo.SVG}
    c: {image: a.io/api:1.png}
  rules: |
    - sourceValue: m.io
      targets: [{select: {}, fieldPaths: ["@images.*.registry"]}]
  changes: [["a.io", "m.io"]]

- name: version and imageTag are tags
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    a: {image: {repository: acme/a, version: v1}}
    b: {image: acme/b, version: v2}
    c: {imageName: c, imageTag: v3}
    d: {repository: acme/d, imageTag: v4}
    e: {repository: charts, version: v5}
  rules: |
    - sourceValue: v9
      targets: [{select: {}, fieldPaths: ["@images.*.tag"]}]
  changes: [["version: v1", "version: v9"], ["v2", "v9"], ["v3", "v9"], ["v4", "v9"]]

- name: a hub starts the name
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    pilot: {hub: docker.io/istio, image: pilot, tag: v1}
  rules: |
    - sourceValue: m.io
      targets: [{select: {}, fieldPaths: ["@images.*.registry"]}]
  changes: [["docker.io", "m.io"]]

- name: a name whose hub is elsewhere is passed over
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    global: {hub: docker.io/istio, proxy: {image: proxyv2}}
    image: a.io/api
  rules: |
    - sourceValue: m.io
      targets: [{select: {}, fieldPaths: ["@images.*.registry"]}]
  changes: [["a.io", "m.io"]]
  warns: ["global.hub", "global.proxy.image"]

- name: imageName holds an image
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    a: {imageName: a.io/postgres:16}
    b: {imageName: ubuntu-22.04}
  rules: |
    - sourceValue: m.io
      targets: [{select: {}, fieldPaths: ["@images.*.registry"]}]
  changes: [["a.io", "m.io"]]

- name: a tag may bring its digest
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    a: {image: {repository: a, tag: "v1@sha256:1111111111111111111111111111111111111111111111111111111111111111", digest: ""}}
    b: {image: {repository: b, tag: v1, digest: ""}}
    c: {image: "c:v1"}
  rules: |
    - sourceValue: v2@sha256:2222222222222222222222222222222222222222222222222222222222222222
      targets: [{select: {}, fieldPaths: ["@images.*.tag"]}]
  changes: [["v1@sha256:1111111111111111111111111111111111111111111111111111111111111111", "v2@sha256:2222222222222222222222222222222222222222222222222222222222222222"], ["v1, digest: \"\"", "v2, digest: \"sha256:2222222222222222222222222222222222222222222222222222222222222222\""], ["c:v1", "c:v2@sha256:2222222222222222222222222222222222222222222222222222222222222222"]]

- name: dropped digests get one note
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    a: {image: "a:v7@sha256:1111111111111111111111111111111111111111111111111111111111111111"}
    b: {image: {repository: b, version: v7, digest: "sha256:1111111111111111111111111111111111111111111111111111111111111111"}}
  rules: |
    - sourceValue: v2
      targets: [{select: {}, fieldPaths: ["@images.*.tag"]}]
  changes: [["a:v7@sha256:1111111111111111111111111111111111111111111111111111111111111111", "a:v2"], ["v7, digest: \"sha256:1111111111111111111111111111111111111111111111111111111111111111\"", "v2, digest: \"\""]]
  warns: ["digest of 2 images"]

- name: a tag by its own key drops a digest too
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    image: {tag: "v7@sha256:1111111111111111111111111111111111111111111111111111111111111111"}
  rules: |
    - sourceValue: v2
      targets: [{select: {}, fieldPaths: ["image.tag"]}]
  changes: [["v7@sha256:1111111111111111111111111111111111111111111111111111111111111111", "v2"]]
  warns: ["digest of an image"]

- name: filling in a tag keeps its digest
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    image: {repository: a, tag: "${T}", digest: "sha256:1111111111111111111111111111111111111111111111111111111111111111"}
  rules: |
    - sourceValue: {T: v2}
      targets: [{select: {}, fieldPaths: ["**"], options: {variables: "${NAME}"}}]
  changes: [["${T}", "v2"]]
  once: true

- name: the form of an empty sha is not guessed
  input: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: a}
    image: {repository: a, tag: v1, sha: ""}
  rules: |
    - sourceValue: sha256:1111111111111111111111111111111111111111111111111111111111111111
      targets: [{select: {}, fieldPaths: ["@images.*.digest"]}]
  error: ["expects `sha256:`"]

- name: a Helm parameter of Argo CD is a string
  input: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: a}
    spec:
      source: {helm: {parameters: [{name: a, value: b}]}}
  rules: |
    - sourceValue: 412
      targets: [{select: {}, fieldPaths: ["spec.source.helm.parameters.[name=count].value"], options: {create: true}}]
  changes: [["b}", "b}, {name: count, value: \"412\"}"]]
