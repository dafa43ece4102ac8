# The migration jobs and their disk stay in one zone.
persistence:
  zone:
    name: zone-b
    provisioner: disk.csi.example.com
    parameters:
      type: ssd
