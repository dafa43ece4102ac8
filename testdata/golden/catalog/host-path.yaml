---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: v1
kind: ServiceAccount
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
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
---
# Source: catalog/templates/migration-volume.yaml
apiVersion: v1
kind: PersistentVolume
metadata:
  name: apps-demo-catalog-migration
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    # After the claim: the last upgrade's volume can be replaced only once its claim has been.
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  accessModes: [ReadWriteOnce]
  capacity:
    storage: "200Mi"
  persistentVolumeReclaimPolicy: Retain
  storageClassName: ""
  claimRef:
    namespace: "apps"
    name: demo-catalog-migration
  hostPath:
    path: "/var/lib/catalog"
    type: Directory
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - key: kubernetes.io/hostname
              operator: In
              values:
              - node-a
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
  storageClassName: ""
  volumeName: apps-demo-catalog-migration
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: apps-demo-catalog-migration
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
rules:
  - apiGroups: [servicecatalog.k8s.io]
    resources: ["*"]
    verbs: [get, list, watch, create, update, patch, delete]
  # A restored binding takes over its Secret again.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, update]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
  # Writes to the catalog are blocked during the backup.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [get, create, delete]
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: apps-demo-catalog-migration
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: apps-demo-catalog-migration
subjects:
  - kind: ServiceAccount
    name: demo-catalog-migration
    namespace: "apps"
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: demo-catalog-migration
  namespace: apps
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
rules:
  # The controller manager is stopped while its objects move.
  - apiGroups: [apps]
    resources: [deployments, deployments/scale]
    verbs: [get, list, update, patch]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, delete]
---
# Source: catalog/templates/migration-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: demo-catalog-migration
  namespace: apps
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: demo-catalog-migration
subjects:
  - kind: ServiceAccount
    name: demo-catalog-migration
    namespace: "apps"
---
# Source: catalog/templates/migration-jobs.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: demo-catalog-backup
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
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 240
  template:
    metadata:
      labels:
        app.kubernetes.io/name: catalog
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: migration
        app.kubernetes.io/version: "v0.3.1"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: catalog-1.0.0
    spec:
      restartPolicy: Never
      serviceAccountName: demo-catalog-migration
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: backup
          image: "quay.io/kubernetes-service-catalog/service-catalog:v0.3.1"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
          args:
            - migration
            - --action=backup
            - --storage-path=/data
            - --service-catalog-namespace=apps
            - --controller-manager-deployment=demo-catalog-controller-manager
            - --apiserver-deployment=demo-catalog-apiserver
            - --webhook-service-name=demo-catalog-webhook
            - --webhook-service-port=443
            - --pvc-name=demo-catalog-migration
          volumeMounts:
            - name: backup
              mountPath: /data
      volumes:
        - name: backup
          persistentVolumeClaim:
            claimName: demo-catalog-migration
---
# Source: catalog/templates/migration-jobs.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: demo-catalog-restore
  namespace: "apps"
  labels:
    app.kubernetes.io/name: catalog
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: migration
    app.kubernetes.io/version: "v0.3.1"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: catalog-1.0.0
  annotations:
    helm.sh/hook: post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 240
  template:
    metadata:
      labels:
        app.kubernetes.io/name: catalog
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: migration
        app.kubernetes.io/version: "v0.3.1"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: catalog-1.0.0
    spec:
      restartPolicy: Never
      serviceAccountName: demo-catalog-migration
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: restore
          image: "quay.io/kubernetes-service-catalog/service-catalog:v0.3.1"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
          args:
            - migration
            - --action=restore
            - --storage-path=/data
            - --service-catalog-namespace=apps
            - --controller-manager-deployment=demo-catalog-controller-manager
            - --apiserver-deployment=demo-catalog-apiserver
            - --webhook-service-name=demo-catalog-webhook
            - --webhook-service-port=443
            - --pvc-name=demo-catalog-migration
          volumeMounts:
            - name: backup
              mountPath: /data
      volumes:
        - name: backup
          persistentVolumeClaim:
            claimName: demo-catalog-migration


