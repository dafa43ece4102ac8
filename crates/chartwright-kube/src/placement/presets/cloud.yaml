# A node in each of three zones, with disks that stay in the zone of their first pod.
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    kubernetes.io/hostname: node-a
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: "4", memory: 16Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    kubernetes.io/hostname: node-b
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: {cpu: "4", memory: 16Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    kubernetes.io/hostname: node-c
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-c
status:
  allocatable: {cpu: "4", memory: 16Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
  annotations:
    storageclass.kubernetes.io/is-default-class: "true"
provisioner: disk.csi.example.com
volumeBindingMode: WaitForFirstConsumer
