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
        image: mirror.example.net/web:1.20
        args:
        - --config=/etc/web/prod.conf
        - --upstream=https://api.prod.example.com
        - --log-level=warn
      - name: proxy
        image: mirror.example.net/proxy:3
      - name: cache
        image: mirror.example.net/library/redis:7
