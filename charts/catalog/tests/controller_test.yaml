suite: controller manager
templates: [controller-manager-deployment.yaml]
tests:
  - it: never runs twice without an election
    asserts:
      - equal: {path: spec.strategy.type, value: Recreate}
      - contains: {path: ..args, content: --leader-elect=false}
  - it: elects a leader among several
    set: {controllerManager.replicas: 2}
    asserts:
      - notExists: {path: spec.strategy}
      - contains: {path: ..args, content: --leader-elect=true}
  - it: lets the user's annotations win over those for Prometheus
    set:
      controllerManager.prometheusScrape: true
      controllerManager.podAnnotations: {prometheus.io/port: "9000"}
    asserts:
      - isSubset:
          path: spec.template.metadata.annotations
          content: {prometheus.io/scrape: "true", prometheus.io/port: "9000"}
  - it: passes on feature gates and the pod's settings
    set:
      featureGates: {AsyncBindingOperations: true}
      imagePullSecrets: [registry]
      controllerManager:
        priorityClassName: high
        nodeSelector: {pool: system}
        tolerations: [{key: dedicated, operator: Exists}]
        resources: null
    asserts:
      - contains: {path: ..args, content: --feature-gates=AsyncBindingOperations=true}
      - notExists: {path: ..resources}
      - isSubset:
          path: spec.template.spec
          content:
            imagePullSecrets: [{name: registry}]
            priorityClassName: high
            nodeSelector: {pool: system}
            tolerations: [{key: dedicated, operator: Exists}]
---
suite: custom resource definitions
templates: [templates/crds.yaml]
tests:
  - it: outlive the release
    asserts:
      - hasDocuments: {count: 8}
      - equal: {path: 'metadata.annotations["helm.sh/resource-policy"]', value: keep}
  - it: can go with the release
    set: {crds.keep: false}
    asserts:
      - isKind: {of: CustomResourceDefinition}
      - notExists: {path: 'metadata.annotations["helm.sh/resource-policy"]'}
  - it: can be left out
    set: {crds.install: false}
    asserts:
      - hasDocuments: {count: 0}
