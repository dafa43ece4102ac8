global:
  registry: mirror.example.test
  pullSecrets: [mirror]
commonLabels: {team: shop}
web:
  resources:
    limits: {memory: 1Gi}
  nodeSelector:
    kubernetes.io/os: linux
  tolerations:
    - {key: web, operator: Exists, effect: NoSchedule}
worker:
  probe:
    initialDelaySeconds: 30
auth:
  password: "not so secret"
ingress:
  enabled: true
  hosts: [shop.example.test, www.example.test]
