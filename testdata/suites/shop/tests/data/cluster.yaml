apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {zone: north}
status:
  allocatable: {cpu: "2", memory: 4Gi, pods: "110"}
