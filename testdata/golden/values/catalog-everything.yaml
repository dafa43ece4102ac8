fullnameOverride: services
image: {repository: registry.example.com/catalog, tag: "0.3", pullPolicy: Always}
imagePullSecrets: [registry]
featureGates: {OriginatingIdentity: true, CascadingDeletion: false}
crds: {keep: false}
controllerManager:
  replicas: 2
  prometheusScrape: true
  nodeSelector: &pool {example.com/pool: "1"}
  tolerations: &tolerations [{key: dedicated, value: infra, effect: NoSchedule}]
  priorityClassName: system-cluster-critical
  podAnnotations: &annotations {example.com/owner: platform}
  resources: {requests: {cpu: 250m}, limits: {memory: 1Gi}}
webhook:
  failurePolicy: Ignore
  annotations: *annotations
  certificate: {existingSecret: webhook-tls, caBundle: an authority}
  nodeSelector: *pool
  tolerations: *tolerations
  podAnnotations: *annotations
migration:
  nodeSelector: *pool
  tolerations: *tolerations
  podAnnotations: *annotations
