persistence:
  enabled: false
  storageClass: ""
