suite: defaults
templates: [context.yaml]
tests:
  - it: passes with the release that helm-unittest has
    asserts:
      - isSubset:
          path: release
          content: {Name: RELEASE-NAME, Namespace: NAMESPACE, Revision: 0, IsInstall: true, IsUpgrade: false}
      - isSubset: {content: {kube: v1.20.0, apis: [], chart: 1.0.0/2.0, one: {}, all: {}}}
  - it: passes with every form of set
    set:
      replicas: 3
      hosts[1]: c.example.test
      labels.[example.test/team]: sales
      grid[0][1].cell: x
    asserts:
      - equal: {path: type, value: float64}
      - isSubset:
          path: values
          content:
            hosts: [null, c.example.test]
            labels: {example.test/team: sales}
            grid: [[null, {cell: x}]]
  - it: errors on a key that cannot be set
    set: {"a=b": 1}
    asserts: [exists: {path: kube}]
  - it: errors on a missing values file
    values: [data/absent.yaml]
    asserts: [exists: {path: kube}]
  - it: errors on a release name that Helm refuses
    release: {name: Not_Valid}
    asserts: [exists: {path: kube}]
---
suite: layers
templates: [context.yaml, charts/db/templates/config.yaml]
values: [data/suite.yaml]
set: {c: suite set, d: suite set}
release: {name: outer, namespace: prod, revision: 4, upgrade: true}
capabilities: {minorVersion: 30, apiVersions: [a/v1]}
chart: {version: 3.0.0, appVersion: 1.10}
kubernetesProvider:
  scheme:
    v1/Secret: {gvr: {version: v1, resource: secrets}, namespaced: true}
  objects:
    - {apiVersion: v1, kind: Secret, metadata: {name: token, namespace: test}}
tests:
  - it: passes with the job over the suite
    values: [data/job.yaml]
    set: {d: job set}
    release: {name: inner, revision: 0, upgrade: false}
    capabilities: {minorVersion: "31", apiVersions: [b/v1]}
    template: context.yaml
    asserts:
      - isSubset:
          path: values
          content: {a: suite file, b: job file, c: suite set, d: job set, word: "yes"}
      - isSubset: {path: release, content: {Name: inner, Namespace: prod, Revision: 4, IsUpgrade: true}}
      - isSubset: {content: {kube: v1.31.0, apis: [a/v1, b/v1], chart: 3.0.0/1.10, one: {}}}
      - {equal: {path: metadata.name, value: db-3.0.0}, template: charts/db/templates/config.yaml}
  - it: passes with nothing left over from the job before
    capabilities: {apiVersions: null}
    template: context.yaml
    asserts:
      - isSubset: {content: {kube: v1.30.0, apis: []}}
  - it: passes with the objects of both
    kubernetesProvider:
      objects:
        - {apiVersion: v1, kind: Secret, metadata: {name: token, namespace: prod}}
    template: context.yaml
    asserts:
      - equal: {path: one.metadata.namespace, value: prod}
      - equal: {path: all.kind, value: SecretList}
      - lengthEqual: {path: all.items, count: 2}
