# The claim binds only to a volume that you made, and that has no class.
persistence:
  storageClass: "-"
