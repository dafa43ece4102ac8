suite: in a cluster
release: {name: kv, namespace: infra}
capabilities: {minorVersion: 33}
tests:
  - it: is valid with every component on
    set:
      syncCatalog: {enabled: true, toKubernetes: true}
    asserts:
      - isValid: {}
  - it: fits three nodes
    asserts:
      - fitsCluster: {cluster: clusters/three-zones.yaml}
  - it: leaves servers pending on one node
    asserts:
      - notFitsCluster: {cluster: clusters/one-node.yaml, code: unschedulable-pod}
  - it: fits one node with the laptop's values
    values: [../examples/minikube.yaml]
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/one-node.yaml}
  - it: runs each server on the node that has its data
    values: [../examples/host-path.yaml]
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/three-zones.yaml}
  - it: binds its claims to its own NFS volumes
    values: [../examples/nfs.yaml]
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/three-zones.yaml}
  - it: keeps a server and its disk in one zone
    values: [../examples/zone.yaml]
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: clusters/three-zones.yaml}
