apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: app
        image: example.com/web:1.20
        args:
        - --config=/etc/web/@ENV@.conf
        - --upstream=https://api.@ENV@.example.com
        - --log-level=debug
      - name: proxy
        image: example.org/proxy:3
      - name: cache
        image: redis:7
