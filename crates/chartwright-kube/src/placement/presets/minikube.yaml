# One node, whose volumes are folders made as soon as they are claimed.
apiVersion: v1
kind: Node
metadata:
  name: minikube
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    kubernetes.io/hostname: minikube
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
provisioner: k8s.io/minikube-hostpath
volumeBindingMode: Immediate
