suite: render errors
templates: [optional.yaml]
tests:
  - it: passes on the chart's own message
    set: {refuse: "no (more) stock: sorry"}
    asserts:
      - failedTemplate: {}
      - failedTemplate: {errorMessage: "no (more) stock: sorry"}
      - failedTemplate: {errorPattern: ^no .* sorry$}
      - failedTemplate: {errorPattern: no (more)}
      - failedTemplate: {errorPattern: "(more"}
      - {failedTemplate: {errorMessage: another}, not: true}
  - it: passes on all but the first line of a long message
    set: {refuse: "\nsecond\nthird"}
    asserts: [failedTemplate: {errorMessage: "second\nthird"}]
  - it: passes on an error in a helper
    set: {refuseInHelper: true}
    asserts: [failedTemplate: {errorMessage: refused by a helper}]
  - it: passes on an error of the template language
    set: {includeMissing: true}
    asserts:
      - failedTemplate:
          errorMessage: 'error calling include: template: no template "missing" associated with template "gotpl"'
  - it: passes on a schema violation
    set: {replicas: many}
    asserts:
      - failedTemplate:
          errorMessage: |
            values don't meet the specifications of the schema(s) in the following chart(s):
            shop:
            - at '/replicas': got string, want integer
  - it: passes when nothing goes wrong
    asserts: [notFailedTemplate: {}]
  - it: fails on part of the message
    set: {refuse: no stock}
    asserts: [failedTemplate: {errorMessage: stock}]
  - it: fails on a pattern that only the file's name matches
    set: {refuse: no stock}
    asserts: [failedTemplate: {errorPattern: optional}]
  - it: fails without an error
    asserts: [failedTemplate: {}]
  - it: fails on its other assertions
    set: {refuse: no stock}
    asserts: [failedTemplate: {}, notExists: {path: kind}]
  - it: errors when none is expected
    set: {refuse: no stock}
    asserts: [notFailedTemplate: {}]
---
suite: among other templates
templates: [optional.yaml, data.yaml]
tests:
  - it: fails if the error is another template's
    set: {refuse: no stock}
    template: data.yaml
    asserts: [failedTemplate: {}]
  - it: errors if a template that it does not look at writes bad YAML
    set: {literal: "a: [b"}
    template: data.yaml
    asserts: [exists: {path: int}]
  - it: errors on a duplicate key
    set: {literal: "a: 1\na: 2"}
    asserts: [notFailedTemplate: {}]
  - it: errors on a document that is no map
    set: {literal: text}
    asserts: [notFailedTemplate: {}]
