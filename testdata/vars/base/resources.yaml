apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  ports:
  - port: 5432
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    database: $(DB_HOST)
  annotations:
    link: https://$(DOMAIN)/
spec:
  template:
    spec:
      initContainers:
      - name: wait
        image: busybox
        command:
        - sh
        - -c
        - |
          until nc -z $(DB_HOST) $(DB_PORT); do echo "$(date) ${HOME}"; done
      containers:
      - name: web
        image: web
        args: [--settings=$(SETTINGS), --id=$(POD_NAME).$(NAMESPACE)]
        envFrom:
        - configMapRef: {name: settings}
        env:
        - name: DATABASE
          value: $(DB_HOST).$(NAMESPACE):$(DB_PORT)
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - name: dump
            image: postgres
            args: [--host, $(DB_HOST)]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - host: $(DOMAIN)
  tls:
  - hosts: [$(DOMAIN), www.$(DOMAIN)]
