apiVersion: v1
kind: PersistentVolume
metadata:
  name: share
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 10Gi}
  nfs: {server: nfs.example.com, path: /exports/db}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
  volumeName: share
---
apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  containers:
    - name: db
      image: registry.example.com/db:1
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - name: data
      persistentVolumeClaim: {claimName: data}
