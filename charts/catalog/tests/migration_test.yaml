suite: migration
templates: [migration-*.yaml]
release: {name: svc, namespace: infra}
tests:
  - it: can be left out
    set: {migration.enabled: false}
    asserts:
      - hasDocuments: {count: 0}
  - it: is made of hooks alone
    values: [../examples/nfs.yaml]
    documentSelector: {path: kind, matchMany: true, skipEmptyTemplates: true}
    asserts:
      - matchRegex: {path: 'metadata.annotations["helm.sh/hook"]', pattern: ^(pre|post)-upgrade$}
  - it: annotates the pods of both jobs
    set: {migration.podAnnotations: {example.com/mesh: "off"}}
    template: migration-jobs.yaml
    asserts:
      - hasDocuments: {count: 2}
      - equal: {path: spec.template.metadata.annotations, value: {example.com/mesh: "off"}}
  - it: leaves the class to the cluster
    template: migration-claim.yaml
    asserts:
      - isKind: {of: PersistentVolumeClaim}
      - notExists: {path: ..storageClassName}
  - it: puts a named class beside the resources, not inside them
    values: [../examples/named-class.yaml]
    template: migration-claim.yaml
    asserts:
      - equal: {path: spec.storageClassName, value: standard}
      - equal: {path: spec.resources.requests, value: {storage: 200Mi}}
  - it: asks for no class with a dash
    values: [../examples/no-class.yaml]
    template: migration-claim.yaml
    asserts:
      - equal: {path: spec.storageClassName, value: ""}
  - it: binds an NFS volume and the claim to each other
    values: [../examples/nfs.yaml]
    templates: [migration-claim.yaml, migration-volume.yaml]
    asserts:
      - equal: {path: spec.storageClassName, value: ""}
      - notExists: {path: spec.nodeAffinity}
      - template: migration-claim.yaml
        equal: {path: spec.volumeName, value: infra-svc-catalog-migration}
      - template: migration-volume.yaml
        equal: {path: spec.claimRef, value: {namespace: infra, name: svc-catalog-migration}}
  - it: ties a host's folder to its node and zone
    values: [../examples/host-path.yaml]
    set: {persistence.zone.name: zone-a}
    template: migration-volume.yaml
    asserts:
      - equal:
          path: ..matchExpressions
          value:
            - {key: kubernetes.io/hostname, operator: In, values: [node-a]}
            - {key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}
  - it: makes a class for a zone, and runs the jobs there
    values: [../examples/zone.yaml]
    asserts:
      - template: migration-storageclass.yaml
        equal: {path: parameters, value: {type: ssd}}
      - template: migration-claim.yaml
        equal: {path: spec.storageClassName, value: infra-svc-catalog}
      - template: migration-jobs.yaml
        equal: {path: "..matchExpressions[0].values", value: [zone-b]}
  - it: needs no parameters for that class
    set:
      persistence.zone: {name: zone-b, provisioner: disk.csi.example.com}
    template: migration-storageclass.yaml
    asserts:
      - isKind: {of: StorageClass}
      - notExists: {path: parameters}
