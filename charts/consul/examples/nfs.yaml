# Each server keeps its data in its own folder of one NFS export.
server:
  persistence:
    type: nfs
    nfs:
      server: nfs.example.com
      path: /exports/consul
