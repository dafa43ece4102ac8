# One node, and no storage class at all.
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels:
    kubernetes.io/hostname: node-a
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: {cpu: "2", memory: 4Gi, pods: "110"}
