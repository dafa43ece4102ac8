nameOverride: ""
fullnameOverride: ""
namespaceOverride: ""
image: registry.example.com/shop:2.4.1
port: 8080
podLabels: {}
existingSecret: ""
passwordKey: password
resources:
  requests: {cpu: 100m, memory: 128Mi}
serviceAccount:
  create: true
  name: ""
rbac:
  create: true
service:
  port: 80
persistence:
  enabled: true
  existingClaim: ""
metrics:
  enabled: true
  port: 9102
database:
  enabled: true
  host: ""
