# The findings that `render check` lets pass. `render check --write-baseline` writes this file.
version: 1
findings:
  a:
    - {code: unknown-field, file: a/templates/old.yaml, kind: ConfigMap, at: dta, names: [old-1.0.0], count: 1}
  b:
    - {code: unread-value, file: b/ci/test-values.yaml, at: unread, count: 1}
    - {code: unknown-field, file: b/templates/twice.yaml, kind: ConfigMap, at: dta, names: [x, z], count: 2}
