# The server and its disk stay in one zone. More servers need more nodes there.
server:
  replicas: 1
  persistence:
    zone:
      name: zone-b
      provisioner: disk.csi.example.com
      parameters:
        type: ssd
