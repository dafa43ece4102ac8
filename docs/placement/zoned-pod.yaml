apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: eager
provisioner: disk.csi.example.com
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
  storageClassName: eager
---
apiVersion: v1
kind: Pod
metadata:
  name: bastion
spec:
  nodeSelector:
    topology.kubernetes.io/zone: zone-b
  containers:
    - name: bastion
      image: registry.example.com/bastion:1
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - name: data
      persistentVolumeClaim: {claimName: data}
