apiVersion: example.com/v1
kind: DBInstance
metadata:
  name: orders
  labels:
    role: primary
status:
  endpoint:
    address: orders.db.example.net
---
apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  type: ExternalName
  externalName: pending.invalid
