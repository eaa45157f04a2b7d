enabled: true
labels:
  app: shop
ingress:
  host: ""
