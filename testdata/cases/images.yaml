# The parts of an image. The format is described in tests/cases/main.rs.

- name: a tag is set whatever else the reference has, and drops the digest
  input: &pod |
    apiVersion: v1
    kind: Pod
    metadata:
      name: mixed
    spec:
      containers:
      - name: bare
        image: redis
      - name: port
        image: "hub.example:5000/team/api" # no tag
      - name: pinned
        image: quay.example/tools/sync:3.1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  rules: |
    - sourceValue: "7.0"
      targets: [{select: {}, fieldPaths: [spec.containers.*.image.tag]}]
  changes:
  - [redis, "redis:7.0"]
  - [team/api, "team/api:7.0"]
  - ["3.1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", "7.0"]
  warns: [dropped the digest of an image]

- name: the tag that is there keeps its digest
  input: *pod
  rules: |
    - sourceValue: "3.1"
      targets: [{select: {}, fieldPaths: ["@containers.[name=pinned].image.tag"]}]
  changes: []

- name: a number is a tag as it is spelled
  input: *pod
  rules: |
    - sourceValue: 7.10
      targets: [{select: {}, fieldPaths: ["@containers.[name=bare].image.tag"]}]
  changes: [[redis, "redis:7.10"]]
  hosts: false

- name: a registry keeps the repository, and a second run does not nest it
  input: *pod
  rules: |
    - sourceValue: mirror.example/cache
      targets: [{select: {}, fieldPaths: ["@containers.*.image.registry"]}]
  changes:
  - [redis, mirror.example/cache/library/redis]
  - ["hub.example:5000", mirror.example/cache]
  - [quay.example, mirror.example/cache]

- name: a registry that would read as a repository is refused
  input: *pod
  rules: |
    - sourceValue: mirror
      targets: [{select: {}, fieldPaths: ["@containers.*.image.registry"]}]
  error: ['"mirror"', registry]

- name: a name keeps the tag and the digest
  input: *pod
  rules: |
    - sourceValue: other.example/sync
      targets: [{select: {}, fieldPaths: ["@containers.[name=pinned].image.name"]}]
  changes: [[quay.example/tools/sync, other.example/sync]]

- name: a repository keeps the registry as it is written
  input: *pod
  rules: |
    - sourceValue: core/api
      targets: [{select: {}, fieldPaths: ["@containers.[name=port].image.repository"]}]
  changes: [[team/api, core/api]]

- name: a matcher compares full names
  input: *pod
  rules: |
    - sourceValue: alpine
      targets: [{select: {}, fieldPaths: ["@containers.[image.name=docker.io/library/redis].image.tag"]}]
  changes: [[redis, "redis:alpine"]]

- name: null removes a digest
  input: *pod
  rules: |
    - sourceValue: null
      targets: [{select: {}, fieldPaths: ["@containers.*.image.digest"]}]
  changes: [["@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", ""]]

- name: a tag cannot bring a path or a digest with it
  input: *pod
  rules: |
    - sourceValue: feature/login
      targets: [{select: {}, fieldPaths: ["@containers.*.image.tag"]}]
  error: ['"feature/login"', tag]

- name: a port is not read as a tag
  input: *pod
  rules: |
    - source: {kind: Pod, fieldPath: "spec.containers.[name=port].image.tag", options: {default: none}}
      targets: [{select: {}, fieldPaths: [metadata.labels.version], options: {create: true}}]
  changes: [["name: mixed\n", "name: mixed\n  labels:\n    version: none\n"]]

- name: what is no reference cannot be edited
  input: &unfilled |
    apiVersion: v1
    kind: Pod
    metadata:
      name: unfilled
    spec:
      containers:
      - name: app
        image: ${IMAGE}
      - name: proxy
        image: proxy:1
  rules: |
    - sourceValue: "2"
      targets: [{select: {}, fieldPaths: [spec.containers.0.image.tag]}]
  error: ["${IMAGE}", image reference]

- name: under a search, what is no reference is a warning
  input: *unfilled
  rules: |
    - sourceValue: "2"
      targets: [{select: {}, fieldPaths: ["@containers.*.image.tag"]}]
  changes: [["proxy:1", "proxy:2"]]
  warns: ["warning: ", "${IMAGE}"]

- name: where image is a map, the same path reaches its own tag
  input: |
    apiVersion: example.com/v1
    kind: Release
    metadata:
      name: chart
    spec:
      api: {image: {repository: api, tag: old}}
      cache: {image: "redis:6"}
  rules: |
    - sourceValue: new
      targets: [{select: {}, fieldPaths: ["**.image.tag"]}]
  changes: [[old, new], ["redis:6", "redis:new"]]

- name: as names the format of a string under any key
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: operator
    data:
      AGENT: hub.example:5000/agent
      my.cnf: |
        [mysqld]
        port = 3306
  rules: |
    - sourceValue: v4
      targets: [{select: {}, fieldPaths: [data.AGENT.tag], options: {as: image}}]
    - sourceValue: 3307
      targets: [{select: {}, fieldPaths: ["data.[my.cnf].mysqld.port"], options: {as: ini}}]
  changes: [[/agent, "/agent:v4"], ["3306", "3307"]]

- name: a delimiter that takes a port for a tag is an error
  input: *pod
  rules: |
    - sourceValue: v2
      targets: [{select: {}, fieldPaths: ["spec.containers.[name=port].image"], options: {delimiter: ":", index: last}}]
  error: [is not its tag, image.tag]

- name: a part that is misspelt is named
  input: *pod
  rules: |
    - sourceValue: v2
      targets: [{select: {}, fieldPaths: ["@containers.*.image.tags"], options: {create: true}}]
  error: ["did you mean tag?", "registry, repository"]

- name: a source gets every container that has an image
  input: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: twins
      labels: {users: none}
    spec:
      containers: [{name: a, image: "redis:6"}, {name: b, image: "redis:7"}]
  rules: |
    - source: {kind: Pod, fieldPath: "@containers.[image.name=redis].name", options: {delimiter: _}}
      targets: [{select: {}, fieldPaths: [metadata.labels.users]}]
  changes: [[none, a_b]]

- name: so is one that takes a host for the name
  input: *pod
  rules: |
    - sourceValue: other.example/api
      targets: [{select: {}, fieldPaths: ["spec.containers.[name=port].image"], options: {delimiter: ":", index: 0}}]
  error: [image.name]

- name: a default tag does not unpin an image
  input: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: defaults
    spec:
      containers:
      - {name: bare, image: redis}
      - {name: pinned, image: app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef}
  rules: |
    - sourceValue: stable
      targets: [{select: {}, fieldPaths: ["@containers.*.image.tag"], options: {overwrite: false}}]
  changes: [[redis, "redis:stable"]]
