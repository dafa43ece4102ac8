# Volumes come from this storage class, whichever class is the default.
server:
  persistence:
    storageClass: standard
