fullnameOverride: mesh
image: {repository: registry.example.com/consul, tag: "1.20", pullPolicy: Always}
imagePullSecrets: [registry]
datacenter: "01"
gossipEncryption: {secretName: gossip}
server:
  replicas: 5
  extraConfig: {ports: {grpc: 8503}, performance: {raft_multiplier: 1}}
  nodeSelector: &pool {example.com/pool: "1"}
  tolerations: &tolerations [{key: dedicated, value: infra, effect: NoSchedule}]
  priorityClassName: system-cluster-critical
  podAnnotations: &annotations {example.com/owner: platform}
  resources: {requests: {cpu: 250m}, limits: {memory: 1Gi}}
client:
  extraConfig: {leave_on_terminate: false}
  nodeSelector: *pool
  tolerations: *tolerations
  podAnnotations: *annotations
dns: {clusterIP: 10.96.0.53}
ui:
  service: {type: LoadBalancer, annotations: *annotations}
syncCatalog:
  enabled: true
  toKubernetes: true
  nodeSelector: *pool
  tolerations: *tolerations
  podAnnotations: *annotations
