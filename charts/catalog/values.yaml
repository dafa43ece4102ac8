# Starts every object's name. Empty means RELEASE-catalog.
fullnameOverride: ""

# One image runs the controller manager, the webhook and the migration jobs.
image:
  repository: quay.io/kubernetes-service-catalog/service-catalog
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent

# Names of Secrets that hold registry credentials.
imagePullSecrets: []

# From 0, the least, to 10.
verbosity: 2

# Switches by name, such as `OriginatingIdentity: true`.
featureGates: {}

crds:
  install: true
  # Keeps the CRDs, and so every instance and binding, when the release is uninstalled.
  keep: true

controllerManager:
  # Two or more elect a leader.
  replicas: 1
  resyncInterval: 5m
  # How often each broker is asked for its catalog.
  brokerRelistInterval: 24h
  # Annotates the pods so that Prometheus scrapes them.
  prometheusScrape: false

  resources:
    requests:
      cpu: 100m
      memory: 64Mi
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  podAnnotations: {}

webhook:
  replicas: 1
  # Fail refuses changes to catalog objects while the webhook is down. Ignore lets them in unchecked.
  failurePolicy: Fail
  # For both webhook configurations, such as cert-manager.io/inject-ca-from.
  annotations: {}

  certificate:
    # A kubernetes.io/tls Secret of yours. Empty makes a certificate on install
    # and keeps it on upgrades.
    existingSecret: ""
    # The PEM of the authority behind existingSecret, unless something injects it.
    caBundle: ""
    # How long a certificate that the chart makes is valid.
    days: 3650

  resources:
    requests:
      cpu: 100m
      memory: 32Mi
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  podAnnotations: {}

# Two hooks around an upgrade: one saves the catalog's objects to a volume, and
# the other restores them.
migration:
  enabled: true
  # Fails a job that cannot finish, so that the upgrade does not wait for ever.
  deadlineSeconds: 240

  resources:
    requests:
      cpu: 100m
      memory: 64Mi
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  podAnnotations: {}

# The volume that the migration jobs share.
persistence:
  # dynamic: a storage class provisions it.
  # hostPath, nfs: the chart makes it and reserves it for the claim.
  type: dynamic
  size: 200Mi
  # Unset takes the cluster's default class, or no class for hostPath and nfs.
  # "-" or "" asks for no class. Anything else names a class.
  # storageClass: fast

  hostPath:
    # A folder that exists, and that user 65534 can write to.
    path: /var/lib/catalog
    # The kubernetes.io/hostname of the node that has the folder.
    node: ""

  nfs:
    server: ""
    # User 65534 must be able to write here.
    path: /exports/catalog

  zone:
    # Keeps the jobs and their volume in this topology.kubernetes.io/zone.
    name: ""
    # Makes a storage class for that zone with this CSI driver. Without one,
    # use a class whose volumeBindingMode is WaitForFirstConsumer.
    provisioner: ""
    parameters: {}
