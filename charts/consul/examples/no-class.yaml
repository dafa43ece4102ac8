# The claims bind only to volumes that you made, and that have no class.
server:
  persistence:
    storageClass: "-"
