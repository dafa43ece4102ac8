---
# Source: catalog/templates/migration-claim.yaml
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: demo-catalog-migration
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-20"
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: "200Mi"
  storageClassName: "standard"
