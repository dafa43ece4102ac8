suite: a library chart
tests:
  - it: passes on a helper's text
    helper: library.name
    set: {name: "a: b: c"}
    asserts: [equalRaw: {value: "a: b: c"}]
  - it: passes on a helper's YAML
    inline: '{{ include "library.labels" (dict "labels" (dict "tier" 1)) }}'
    asserts: [equal: {path: tier, value: "1"}]
  - it: passes on a helper's error
    inline: '{{ include "library.labels" dict }}'
    asserts: [failedTemplate: {errorMessage: labels are required}]
  - it: fails on other text
    helper: library.name
    asserts: [equalRaw: {value: other}]
  - it: fails on a path in text that is no YAML
    helper: library.name
    set: {name: "a: b: c"}
    asserts: [notExists: {path: a}]
  - it: errors on a helper that does not exist
    helper: library.absent
    asserts: [notEqualRaw: {value: other}]
