apiVersion: v1
kind: ConfigMap
metadata: {name: configmap, finalizers: [example.com/keep]}
data: {a.conf: text}
binaryData: {b.bin: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: secret}
data: {a: YQ==}
stringData: {b: text}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: e30=}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: claim}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
  selector: {matchLabels: {a: b}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: populated}
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 1Gi}}
  dataSourceRef: {apiGroup: example.com, kind: Seed, name: monday}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  claimRef: {namespace: default, name: claim}
  local: {path: /mnt/disk}
  nodeAffinity:
    required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [one]}]}]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi:
    driver: csi.example.com
    volumeHandle: disk
    nodeStageSecretRef: {name: keys, namespace: default}
    nodePublishSecretRef: {name: keys, namespace: default}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: storageclass}
provisioner: csi.example.com
parameters: {type: ssd}
mountOptions: [ro]
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: attributes}
driverName: csi.example.com
parameters: {iops: "500"}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: csi.example.com}
spec:
  volumeLifecycleModes: [Persistent]
  tokenRequests: [{audience: vault, expirationSeconds: 3600}]
