resources: [base]
namePrefix: prod-
namespace: shop
configMapGenerator:
- {name: settings, behavior: merge, literals: [domain=shop.example.com]}
