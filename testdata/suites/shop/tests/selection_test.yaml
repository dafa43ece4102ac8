suite: documents
templates: [objects.yaml, templates/optional.yaml]
tests:
  - it: passes with an index, where the job's wins
    template: objects.yaml
    documentIndex: 0
    asserts:
      - {isKind: {of: Deployment}, documentIndex: 1}
      - isAPIVersion: {of: apps/v1}
      - hasDocuments: {count: 3}
      - hasDocuments: {count: 1, filterAware: true}
  - it: passes with a selector, where the assertion's wins
    template: objects.yaml
    documentIndex: 0
    documentSelector: {path: metadata.name, value: host-1}
    asserts:
      - equal: {path: spec.externalName, value: b.example.test}
      - notMatchRegexRaw: {pattern: Deployment}
      - {isKind: {of: Deployment}, documentSelector: {path: spec.replicas}}
  - it: passes with many matches and an empty template, if both are allowed
    documentSelector: {path: kind, value: Service, matchMany: true, skipEmptyTemplates: true}
    asserts: [hasDocuments: {count: 2, filterAware: true}]
  - it: passes on an empty template only with negations, a count or a snapshot
    template: optional.yaml
    asserts:
      - hasDocuments: {count: 0}
      - notExists: {path: kind}
      - {containsDocument: {kind: Pod, apiVersion: v1}, not: true}
      - matchSnapshot: {}
      - matchSnapshotRaw: {}
  - it: fails on an empty template for isNotEmpty
    template: optional.yaml
    asserts: [isNotEmpty: {path: kind}]
  - it: fails on an empty template for the pattern of a snapshot
    template: optional.yaml
    asserts: [matchSnapshot: {matchRegex: {pattern: kind}}]
  - it: passes for one document among others
    template: objects.yaml
    asserts:
      - containsDocument: {kind: Deployment, apiVersion: apps/v1, namespace: namespace, any: true}
      - {containsDocument: {kind: Service, apiVersion: v1}, not: true}
      - {containsDocument: {kind: Service, apiVersion: v1, name: host-2, any: true}, not: true}
  - it: fails if not every document is the one
    template: objects.yaml
    asserts: [containsDocument: {kind: Service, apiVersion: v1}]
  - it: fails if one of the templates is empty
    asserts: [exists: {path: kind}]
  - it: fails on an index out of range
    template: objects.yaml
    asserts: [{notExists: {path: x}, documentIndex: 3}]
  - it: fails on a second match
    template: objects.yaml
    asserts: [{exists: {path: kind}, documentSelector: {path: kind, value: Service}}]
  - it: fails on a template without a match
    asserts: [{exists: {path: kind}, documentSelector: {path: kind, value: Deployment}}]
  - it: fails on a template that the suite does not render
    asserts: [{notExists: {path: x}, template: data.yaml}]
  - it: skips if the job's selector may find nothing
    documentSelector: {path: kind, value: Pod, skipEmptyTemplates: true}
    asserts: [isKind: {of: Pod}]
  - it: fails if the assertion's own selector finds nothing
    asserts: [{isKind: {of: Pod}, documentSelector: {path: kind, value: Pod, skipEmptyTemplates: true}}]
  - it: skips with a reason
    skip: {reason: not yet}
    asserts: [isKind: {of: Pod}]
  - it: errors without assertions
---
suite: wildcards
templates: ["**/con*.yaml", NOTES.txt]
excludeTemplates: [context.yaml, NOTES.txt]
tests:
  - it: passes on what is left
    asserts: [equal: {path: metadata.name, value: db-1.0.0}]
---
suite: text
templates: [NOTES.txt]
tests:
  - it: passes on normalised text
    asserts:
      - equalRaw: {value: "Visit release-name-shop.\n"}
      - matchRegexRaw: {pattern: '^Visit.*\.\n$'}
      - notEqualRaw: {value: Visit}
      - hasDocuments: {count: 1}
  - it: fails to take text for an error
    asserts: [failedTemplate: {}]
---
suite: custom resource definitions
templates: [optional.yaml]
includeCrds: true
tests:
  - it: passes on a file of crds/
    template: crds/widget.yaml
    asserts: [isKind: {of: CustomResourceDefinition}]
---
suite: too new
skip: {minimumVersion: 99.0.0}
tests:
  - it: skips all of it
    asserts: [anAssertionOfTheFuture: {}]
