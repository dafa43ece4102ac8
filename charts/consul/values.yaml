# Starts every object's name. Empty means RELEASE-consul.
fullnameOverride: ""

image:
  repository: hashicorp/consul
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent

# Names of Secrets that hold registry credentials.
imagePullSecrets: []

datacenter: dc1
# The DNS domain that Consul answers for.
domain: consul
logLevel: info

# Encrypts gossip with a key from `consul keygen`, kept in a Secret of yours.
gossipEncryption:
  secretName: ""
  secretKey: key

server:
  # Three servers survive the loss of one, and five the loss of two.
  replicas: 3

  # A template string or a map; both go through `tpl`. This one needs a node for
  # each server. On a smaller cluster, see examples/minikube.yaml. "" sets none.
  affinity: |
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: {{ .Chart.Name }}
              app.kubernetes.io/instance: {{ .Release.Name | quote }}
              app.kubernetes.io/component: server

  persistence:
    # dynamic: a storage class provisions a volume for each server.
    # hostPath, nfs: the chart makes the volumes and reserves each for its claim.
    type: dynamic
    size: 10Gi
    # Unset takes the cluster's default class, or no class for hostPath and nfs.
    # "-" or "" asks for no class. Anything else names a class.
    # storageClass: fast

    hostPath:
      # Each server keeps its data in a folder below this one.
      path: /var/lib/consul
      # The kubernetes.io/hostname of each server's node. A short list repeats.
      nodes: []

    nfs:
      server: ""
      # User 100 must be able to write here. Each server has its own folder.
      path: /exports/consul

    zone:
      # Keeps the servers and their volumes in this topology.kubernetes.io/zone.
      name: ""
      # Makes a storage class for that zone with this CSI driver. Without one,
      # use a class whose volumeBindingMode is WaitForFirstConsumer.
      provisioner: ""
      parameters: {}

  # Lets a drain evict only as many servers as the quorum can spare, but at least one.
  disruptionBudget:
    enabled: true

  # Consul settings laid over the chart's own.
  extraConfig: {}

  resources:
    requests:
      cpu: 100m
      memory: 200Mi
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  podAnnotations: {}

# An agent on every node, which pods reach at their node's address on port 8500.
client:
  enabled: true
  # Consul settings laid over the chart's own.
  extraConfig: {}

  resources:
    requests:
      cpu: 50m
      memory: 100Mi
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  podAnnotations: {}

# A Service on port 53 for the cluster's DNS to forward `domain` to.
dns:
  enabled: true
  # A fixed address, for a forwarding rule that outlives the release.
  clusterIP: ""

ui:
  enabled: true
  service:
    # ClusterIP, NodePort or LoadBalancer. The UI and its API ask for no login.
    type: ClusterIP
    annotations: {}

# Mirrors services between Kubernetes and Consul's catalog.
syncCatalog:
  enabled: false
  image:
    repository: hashicorp/consul-k8s-control-plane
    tag: "1.8.3"
    pullPolicy: IfNotPresent
  toConsul: true
  # Also grants the right to write Services in the release's namespace.
  toKubernetes: false
  # Namespaces whose Services stay out of Consul.
  denyNamespaces:
    - kube-system
    - kube-public

  resources:
    requests:
      cpu: 50m
      memory: 50Mi
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  podAnnotations: {}
