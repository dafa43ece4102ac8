# Changes to the seeds of ../storage.yaml that no blind mutation would make. A key is a seed's name and
# the steps to one of its fields; each item of its list is a value to try there.
configmap data: [{".": a}, {"..": a}, {..a: a}, {.a: a}, {a..b: a}, {a/b: a}, {b.bin: a}]
configmap binaryData: [{a: "AAE"}, {a: "AA==AA=="}, {a: "AB=="}, {a: "AA\nEC"}, {a: "AA EC"}, {a: "-_-_"}, {a: [1, 2]}, {a: [256]}, {a: "AA="}]
configmap metadata:
  - {name: a, resourceVersion: "1"}
  - {name: a, uid: "1"}
  - {name: a, generation: -1}
  - {name: a, deletionTimestamp: "2026-01-31T12:00:00Z", deletionGracePeriodSeconds: -1}
  - {name: a, namespace: ""}
  - {name: a, managedFields: [{manager: a, operation: Patch}]}
  - {name: a, ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: "1"}]}
  - {name: a, finalizers: [example.com/a, example.com/a]}
  - {name: a, labels: {"a.": b}}
  - {name: a, labels: {a/: b}}
  - {name: a, labels: {a: é}}
  - {name: a, labels: {a: null}, annotations: {a: null}}
  - {name: a, labels: [], annotations: []}
  - {name: a, labels: ""}
  - {name: "a:b"}
  - {name: " a"}
  - {name: "a\n"}
  - {name: a..b}
  - {name: a.-b}
  - {generateName: "-"}
  - {name: a, clusterName: a}
  - {name: a, selfLink: /a}
configmap immutable: ["true", null]
configmap apiVersion: [core/v1, V1, v2, /v1]
configmap kind: [configmap, Configmap]
secret type: [Opaque, anything, kubernetes.io/tls, kubernetes.io/basic-auth, kubernetes.io/ssh-auth, kubernetes.io/dockercfg, kubernetes.io/service-account-token, bootstrap.kubernetes.io/token]
secret data: [{a: ""}, {a: null}, {b: YQ==}, {a: " YQ=="}, {a: "YQ==\n"}, {a: 1234}, {a: "1234"}, {a: true}]
secret stringData: [{tls.crt: null}]
registry stringData: [{.dockerconfigjson: "[]"}, {.dockerconfigjson: "null"}, {.dockerconfigjson: "{"}, {.dockerconfigjson: ""}, {.dockerconfigjson: '{"auths": 1}'}]
registry data: [{.dockerconfigjson: null}, {.dockerconfigjson: e30=, other: ""}, {config.json: e30=}]
claim spec accessModes: [[ReadWriteOnce, ReadOnlyMany], [ReadWriteOncePod, ReadWriteOncePod], [RWO]]
claim spec dataSource: [{kind: PersistentVolumeClaim, name: a}, {kind: PersistentVolumeClaim}, {kind: VolumeSnapshot, name: a}]
claim spec dataSourceRef: [{apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}, {kind: PersistentVolumeClaim, name: a}]
claim spec resources: [{requests: {storage: 2Gi}, limits: {storage: 1Gi}}, {requests: {storage: 1Gi, cpu: -1, "a b": 1}}, {requests: {storage: null}}, {requests: {storage: 0.5}}, {requests: {storage: Gi}}, {limits: {storage: 1Gi}}]
claim spec volumeName: ["Not valid"]
claim metadata annotations: [{volume.beta.kubernetes.io/storage-class: "Not valid"}]
populated spec dataSourceRef namespace: [other, "Not valid"]
local spec:
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, hostPath: {path: /}, persistentVolumeReclaimPolicy: Delete}
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, hostPath: {path: /.}, persistentVolumeReclaimPolicy: Recycle}
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, nfs: {server: a, path: /a}, volumeMode: Block, mountOptions: [""]}
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, azureFile: {secretName: a, shareName: a, secretNamespace: ""}}
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, glusterfs: {endpoints: a, path: a, endpointsNamespace: ""}}
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, rbd: {monitors: [a], image: a, secretRef: {}}}
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, cinder: {volumeID: a, secretRef: {name: a}}}
  - {accessModes: [ReadWriteOnce], capacity: {storage: 1}, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:disk", secretRef: {}}}
csi spec capacity: [{storage: 1Gi, cpu: 1}, {cpu: 1}]
storageclass reclaimPolicy: [Recycle]
storageclass provisioner: [kubernetes.io/no-provisioner, a/b/c, Example.com/NFS]
csi.example.com metadata name: [Csi.Example.com, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.com]
