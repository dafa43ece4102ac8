# One node, and a storage class that is not the default.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node-a
      labels: {kubernetes.io/hostname: node-a}
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata:
      name: standard
    provisioner: disk.csi.example.com
