# Both migration jobs run on the node whose disk holds the backup.
persistence:
  type: hostPath
  hostPath:
    path: /var/lib/catalog
    node: node-a
