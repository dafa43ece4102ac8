suite: clients
templates: [client-config.yaml, client-daemonset.yaml]
tests:
  - it: run on the chosen nodes
    set: {client.nodeSelector: {pool: apps}}
    template: client-daemonset.yaml
    asserts:
      - equal: {path: spec.template.spec.nodeSelector, value: {pool: apps}}
  - it: can be left out
    set: {client.enabled: false}
    asserts:
      - hasDocuments: {count: 0}
---
suite: DNS and UI
templates: [dns-service.yaml, ui-service.yaml]
tests:
  - it: take a fixed address and annotations
    set:
      dns.clusterIP: 10.96.0.53
      ui.service.annotations: {example.com/internal: "true"}
    asserts:
      - template: dns-service.yaml
        equal: {path: spec.clusterIP, value: 10.96.0.53}
      - template: ui-service.yaml
        equal: {path: metadata.annotations, value: {example.com/internal: "true"}}
  - it: can be left out
    set: {dns.enabled: false, ui.enabled: false}
    asserts:
      - hasDocuments: {count: 0}
---
suite: catalog sync
templates: [sync-*.yaml]
tests:
  - it: is off unless asked for
    asserts:
      - hasDocuments: {count: 0}
  - it: only reads from Kubernetes
    set: {syncCatalog.enabled: true}
    asserts:
      - notContains: {path: "rules[*].verbs", content: create}
      - template: sync-deployment.yaml
        contains: {path: ..args, content: -deny-k8s-namespace=kube-system}
  - it: may write services when it syncs to Kubernetes
    set:
      syncCatalog: {enabled: true, toKubernetes: true}
    template: sync-rbac.yaml
    documentSelector: {path: kind, value: Role}
    asserts:
      - contains: {path: "rules[0].verbs", content: create}
  - it: passes on the pod's settings, and can sync every namespace
    set:
      syncCatalog:
        enabled: true
        denyNamespaces: []
        nodeSelector: {pool: system}
        podAnnotations: {example.com/team: platform}
    template: sync-deployment.yaml
    asserts:
      - equal: {path: spec.template.spec.nodeSelector, value: {pool: system}}
      - equal: {path: spec.template.metadata.annotations, value: {example.com/team: platform}}
      - notMatchRegex: {path: "..args[*]", pattern: deny}
---
suite: notes
templates: [NOTES.txt]
tests:
  - it: tell how to open the UI
    asserts:
      - matchRegexRaw: {pattern: port-forward service/.*-ui}
      - notMatchRegexRaw: {pattern: fewer than three}
  - it: warn of a single server
    set: {server.replicas: 1, ui.enabled: false}
    asserts:
      - matchRegexRaw: {pattern: fewer than three}
      - notMatchRegexRaw: {pattern: port-forward}
