suite: storage
templates: [server-statefulset.yaml, server-storageclass.yaml, server-volumes.yaml]
release: {name: kv, namespace: infra}
tests:
  - it: leaves the class to the cluster
    asserts:
      - template: server-statefulset.yaml
        notExists: {path: ..storageClassName}
      - template: server-storageclass.yaml
        hasDocuments: {count: 0}
      - template: server-volumes.yaml
        hasDocuments: {count: 0}
  - it: asks for a named class
    values: [../examples/named-class.yaml]
    template: server-statefulset.yaml
    asserts:
      - equal: {path: ..storageClassName, value: standard}
  - it: asks for no class with a dash
    values: [../examples/no-class.yaml]
    template: server-statefulset.yaml
    asserts:
      - equal: {path: ..storageClassName, value: ""}
  - it: asks for no class with an empty one
    set: {server.persistence.storageClass: ""}
    template: server-statefulset.yaml
    asserts:
      - equal: {path: ..storageClassName, value: ""}
  - it: gives each server a folder of one NFS export
    values: [../examples/nfs.yaml]
    templates: [server-statefulset.yaml, server-volumes.yaml]
    asserts:
      - equal: {path: ..storageClassName, value: ""}
      - notExists: {path: spec.nodeAffinity}
      - template: server-volumes.yaml
        equal: {path: spec.nfs, value: {server: nfs.example.com, path: /exports/consul}}
      - template: server-statefulset.yaml
        equal: {path: '..volumeMounts[?(@.name == "data")].subPathExpr', value: $(AGENT_NAME)}
  - it: ties a host's folder to its node, zone and claim
    values: [../examples/host-path.yaml]
    set: {server.persistence.zone.name: zone-b}
    template: server-volumes.yaml
    documentIndex: 1
    asserts:
      - equal: {path: spec.hostPath.path, value: /var/lib/consul/kv-consul-server-1}
      - equal: {path: spec.claimRef, value: {namespace: infra, name: data-kv-consul-server-1}}
      - equal:
          path: ..matchExpressions
          value:
            - {key: kubernetes.io/hostname, operator: In, values: [node-b]}
            - {key: topology.kubernetes.io/zone, operator: In, values: [zone-b]}
  - it: makes a class for a zone, and asks for it
    values: [../examples/zone.yaml]
    template: server-storageclass.yaml
    asserts:
      - containsDocument: {apiVersion: storage.k8s.io/v1, kind: StorageClass, name: infra-kv-consul}
      - isSubset:
          content: {volumeBindingMode: WaitForFirstConsumer, parameters: {type: ssd}}
      - template: server-statefulset.yaml
        equal: {path: ..storageClassName, value: infra-kv-consul}
  - it: needs no parameters for that class
    set:
      server.persistence.zone: {name: zone-b, provisioner: disk.csi.example.com}
    template: server-storageclass.yaml
    asserts:
      - isKind: {of: StorageClass}
      - notExists: {path: parameters}
