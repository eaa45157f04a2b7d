# What Kubernetes allows only one of. The format is described in tests/cases/main.rs.

- name: a merged probe has one handler
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        livenessProbe: {exec: {command: [a]}, periodSeconds: 5}
  rules: |
    - sourceValue: {livenessProbe: {grpc: {port: 80}}}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true}}]
  changes: [["exec: {command: [a]}, periodSeconds: 5", "periodSeconds: 5, grpc: {port: 80}"]]

- name: a default leaves a handler alone
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        lifecycle: {preStop: {sleep: {seconds: 1}}}
  rules: |
    - sourceValue: {lifecycle: {preStop: {exec: {command: [a]}}}}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true, overwrite: false}}]
  changes: []

- name: a merged valueFrom has one source
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        env: [{name: A, valueFrom: {configMapKeyRef: {name: a, key: b}}}]
  rules: |
    - sourceValue: {env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: b}}}]}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true}}]
  changes: [["configMapKeyRef", "secretKeyRef"]]

- name: a second handler is not created
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        livenessProbe: {httpGet: {port: 80}}
  rules: |
    - sourceValue: 80
      targets: [{select: {}, fieldPaths: ["@containers.*.livenessProbe.tcpSocket.port"], options: {create: true}}]
  error: ["both `httpGet` and `tcpSocket`"]

- name: a budget has one limit
  input: |
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: a}
    spec:
      minAvailable: 1
  rules: |
    - sourceValue: {maxUnavailable: 1}
      targets: [{select: {}, fieldPaths: ["spec"], options: {merge: true}}]
  changes: [["minAvailable", "maxUnavailable"]]

- name: a profile of another type has no file
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}
  rules: |
    - sourceValue: {securityContext: {seccompProfile: {type: RuntimeDefault}}}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true}}]
  changes: [["Localhost, localhostProfile: a", "RuntimeDefault"]]

- name: a port with a new number is known by its name
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        ports: [{name: http, containerPort: 80}]
  rules: |
    - sourceValue: {ports: [{name: http, containerPort: 8080}]}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true}}]
  changes: [["80", "8080"]]

- name: a port may take the name that another gives up
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        ports: [{name: http, containerPort: 80}]
  rules: |
    - sourceValue: {ports: [{name: http, containerPort: 81}, {name: old, containerPort: 80}]}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true}}]
  changes: [["http, containerPort: 80}", "old, containerPort: 80}, {name: http, containerPort: 81}"]]

- name: two ports cannot have one name
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        ports: [{name: a, containerPort: 80}, {name: b, containerPort: 81}]
  rules: |
    - sourceValue: {ports: [{name: a, containerPort: 81}]}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true}}]
  error: ["two ports are named"]

- name: a directive is not merged into a resource
  input: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: a
        env: [{name: A, value: a}]
  rules: |
    - sourceValue: {env: [{name: A, $patch: delete}]}
      targets: [{select: {}, fieldPaths: ["@containers.*"], options: {merge: true}}]
  error: ["$patch", "null"]
