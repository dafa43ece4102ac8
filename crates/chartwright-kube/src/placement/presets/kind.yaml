# One node, whose volumes are folders made for the first pod that mounts them.
apiVersion: v1
kind: Node
metadata:
  name: kind-control-plane
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    kubernetes.io/hostname: kind-control-plane
    node-role.kubernetes.io/control-plane: ""
status:
  allocatable: {cpu: "4", memory: 8Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
  annotations:
    storageclass.kubernetes.io/is-default-class: "true"
provisioner: rancher.io/local-path
volumeBindingMode: WaitForFirstConsumer
