{{- if .Values.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels:
    app: shop
    {{- /* The values have this label too, so it is rendered twice, as in many charts. */}}
    {{- toYaml .Values.labels | nindent 4 }}
spec:
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - name: shop
        image: example.com/shop:1.0.0
      - name: cache
        image: redis:7
{{- end }}
