# Each server keeps its data on its own node's disk.
server:
  persistence:
    type: hostPath
    hostPath:
      path: /var/lib/consul
      nodes: [node-a, node-b, node-c]
