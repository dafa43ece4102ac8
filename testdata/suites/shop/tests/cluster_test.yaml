suite: validity and placement
templates: [objects.yaml, optional.yaml]
capabilities: {minorVersion: 33}
tests:
  - it: passes on objects that Kubernetes takes and runs
    set: {zone: north}
    asserts:
      - isValid: {}
      - fitsCluster: {cluster: data/cluster.yaml}
  - it: passes on the finding that it expects
    set: {replicas: -1}
    asserts:
      - isNotValid: {code: invalid-value}
      - {isValid: {}, template: objects.yaml, documentIndex: 1}
  - it: passes on pods that it expects to stay pending
    set: {zone: south}
    asserts: [notFitsCluster: {cluster: data/cluster.yaml, code: unschedulable-pod}]
  - it: fails on an invalid object
    set: {replicas: -1}
    asserts: [isValid: {}]
  - it: fails on another finding than it expects
    set: {replicas: -1}
    asserts: [isNotValid: {code: unknown-field}]
  - it: fails on a custom resource that breaks the chart's CRD
    set: {literal: "{apiVersion: example.test/v1, kind: Widget, metadata: {name: w}, size: big}"}
    asserts: [isValid: {}]
  - it: fails on an API that the version does not serve
    set: {literal: "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: p}}"}
    asserts: [isValid: {}]
  - it: fails on pods that stay pending
    set: {zone: south}
    asserts: [fitsCluster: {cluster: data/cluster.yaml}]
  - it: fails with no object to judge
    template: optional.yaml
    asserts: [isValid: {}]
  - it: errors on an unknown code
    asserts: [isNotValid: {code: invalid}]
  - it: errors on a missing cluster file
    asserts: [notFitsCluster: {cluster: data/absent.yaml}]
