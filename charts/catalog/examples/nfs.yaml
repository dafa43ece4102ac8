# The backup goes to an NFS export.
persistence:
  type: nfs
  nfs:
    server: nfs.example.com
    path: /exports/catalog
