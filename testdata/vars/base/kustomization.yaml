resources: [resources.yaml]
configMapGenerator:
- {name: settings, literals: [domain=localhost]}
vars:
- name: DB_HOST
  objref: {apiVersion: v1, kind: Service, name: db}
- name: DB_PORT
  objref: {apiVersion: v1, kind: Service, name: db}
  fieldref: {fieldPath: "spec.ports[0].port"}
- name: NAMESPACE
  objref: {apiVersion: v1, kind: Service, name: db}
  fieldref: {fieldPath: metadata.namespace}
- name: DOMAIN
  objref: {apiVersion: v1, kind: ConfigMap, name: settings}
  fieldref: {fieldPath: data.domain}
- name: SETTINGS
  objref: {apiVersion: v1, kind: ConfigMap, name: settings}
