suite: in a cluster
release: {name: svc, namespace: infra, upgrade: true}
capabilities: {minorVersion: 33}
set:
  webhook.certificate.existingSecret: webhook-tls
tests:
  - it: is valid and fits
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/two-zones.yaml}
  - it: cannot migrate where nothing makes volumes
    asserts:
      - notFitsCluster: {cluster: clusters/no-storage.yaml, code: unbound-claim}
  - it: migrates there on a host's folder
    values: [../examples/host-path.yaml]
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/no-storage.yaml}
  - it: migrates there on NFS
    values: [../examples/nfs.yaml]
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/no-storage.yaml}
  - it: keeps the jobs and their disk in one zone
    values: [../examples/zone.yaml]
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/two-zones.yaml}
