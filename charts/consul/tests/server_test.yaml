suite: server pods
templates: [server-statefulset.yaml]
release: {name: kv}
tests:
  - it: keeps three servers apart, and has no optional setting
    asserts:
      - equal: {path: spec.replicas, value: 3}
      - equal:
          path: ..requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchLabels["app.kubernetes.io/instance"]
          value: kv
      - notExists: {path: 'spec.template.spec["imagePullSecrets","nodeSelector","priorityClassName","tolerations"]'}
      - notExists: {path: '..env[?(@.name == "GOSSIP_KEY")]'}
  - it: drops the affinity and the resources on request
    set: {server.affinity: null, server.resources: null}
    asserts:
      - notExists: {path: spec.template.spec.affinity}
      - notExists: {path: "spec.template.spec.containers[0].resources"}
  - it: passes on the pod's settings
    set:
      imagePullSecrets: [registry]
      server.priorityClassName: high
      server.tolerations: [{key: dedicated, operator: Exists}]
      server.nodeSelector: {disk: ssd}
    asserts:
      - isSubset:
          path: spec.template.spec
          content:
            imagePullSecrets: [{name: registry}]
            priorityClassName: high
            tolerations: [{key: dedicated, operator: Exists}]
            nodeSelector: {disk: ssd}
  - it: lets the disk's zone win over the selector's
    set:
      server.persistence.zone.name: zone-b
      server.nodeSelector: {topology.kubernetes.io/zone: zone-a}
    asserts:
      - equal:
          path: spec.template.spec.nodeSelector
          value: {topology.kubernetes.io/zone: zone-b}
  - it: takes the gossip key from a secret
    set: {gossipEncryption.secretName: gossip}
    asserts:
      - contains: {path: "spec.template.spec.containers[0].args", content: -encrypt=$(GOSSIP_KEY)}
      - equal:
          path: ..env[?(@.name == "GOSSIP_KEY")].valueFrom.secretKeyRef
          value: {name: gossip, key: key}
---
suite: disruption budget
templates: [server-disruptionbudget.yaml]
tests:
  - it: keeps a quorum of five servers
    set: {server.replicas: 5}
    asserts:
      - equal: {path: spec.maxUnavailable, value: 2}
  - it: lets a single server be drained
    set: {server.replicas: 1}
    asserts:
      - equal: {path: spec.maxUnavailable, value: 1}
  - it: can be left out
    set: {server.disruptionBudget.enabled: false}
    asserts:
      - hasDocuments: {count: 0}
