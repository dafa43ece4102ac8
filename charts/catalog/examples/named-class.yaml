# The backup's volume comes from this storage class, whichever class is the default.
persistence:
  storageClass: standard
