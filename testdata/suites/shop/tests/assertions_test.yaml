suite: assertions
templates: [data.yaml]
tests:
  - it: passes for equality
    asserts:
      - equal: {path: int, value: 1}
      - equal: {path: float, value: 1.0}
      - equal: {path: float, value: 1}
      - greaterOrEqual: {path: float, value: 1}
      - equal: {path: word, value: "yes"}
      - equal: {path: nothing, value: null}
      - equal: {path: padded, value: "first\nsecond\n"}
      - equal: {path: encoded, value: secret, decodeBase64: true}
      - equal: {PATH: int, Value: 1, unknown: ignored}
      - notEqual: {path: int, value: 1.0}
      - notEqual: {path: absent, value: 1}
      - {notEqual: {path: int, value: 1}, not: true}
  - it: passes for patterns
    asserts:
      - matchRegex: {path: padded, pattern: "^\\n\\nfirst  "}
      - matchRegex: {path: encoded, pattern: ^secret$, decodeBase64: true}
      - notMatchRegex: {path: word, pattern: "no"}
  - it: passes for presence and emptiness
    asserts:
      - isNotNull: {path: nothing}
      - isNull: {path: absent}
      - isEmpty: {path: blank.*}
      - isNullOrEmpty: {path: nothing}
      - isNotEmpty: {path: int}
  - it: passes for lists
    asserts:
      - contains: {path: letters, content: a, count: 2}
      - contains: {path: ports, content: {name: https}, any: true}
      - notContains: {path: ports, content: {name: https}}
      - notContains: {path: letters, content: a, count: 1}
      - notContains: {path: absent, content: a}
      - lengthEqual: {path: letters, count: 3}
      - lengthEqual: {path: nothing, count: 0}
      - lengthEqual: {paths: [letters, ports]}
      - notLengthEqual: {paths: [letters, numbers]}
      - notLengthEqual: {paths: [letters, ports], count: 2}
  - it: passes for subsets
    asserts:
      - isSubset: {path: "ports[1]", content: {port: 443, absent: null}}
      - isNotSubset: {path: "ports[0]", content: {tls: {enabled: false}}}
  - it: passes for order and types
    asserts:
      - greaterOrEqual: {path: int, value: 1}
      - lessOrEqual: {path: float, value: 1.5}
      - lessOrEqual: {path: text, value: "10"}
      - notGreaterOrEqual: {path: int, value: 2}
      - notLessOrEqual: {path: int, value: 0}
      - isType: {path: float, type: float64}
      - isType: {path: letters, type: "[]interface {}"}
      - isType: {path: dotted, type: "map[string]interface {}"}
      - isNotType: {path: text, type: int}
  - it: fails for a string and a number
    asserts: [equal: {path: text, value: 1}]
  - it: fails for an integer and a float
    asserts: [equal: {path: int, value: 1.0}]
  - it: fails negated for a whole float and its integer
    asserts: [notEqual: {path: float, value: 1}]
  - it: fails on a missing path for isNotEmpty
    asserts: [isNotEmpty: {path: absent}]
  - it: fails on a missing path for a negated isNullOrEmpty
    asserts: [{isNullOrEmpty: {path: absent}, not: true}]
  - it: fails on a missing path that must not equal an empty value
    asserts: [notEqual: {path: absent, value: ""}]
  - it: fails for a missing path
    asserts: [equal: {path: absent, value: null}]
  - it: fails when negated
    asserts: [{equal: {path: int, value: 1}, not: true}]
  - it: fails negated on text that is not base64
    asserts: [notEqual: {path: word, value: x, decodeBase64: true}]
  - it: fails negated on a pattern for a number
    asserts: [notMatchRegex: {path: int, pattern: x}]
  - it: fails on an explicit null for isNull
    asserts: [isNull: {path: nothing}]
  - it: fails on a missing path for isEmpty
    asserts: [isEmpty: {path: absent}]
  - it: fails on the wrong count
    asserts: [contains: {path: letters, content: a, count: 1}]
  - it: fails on a count of zero
    asserts: [contains: {path: letters, content: z, count: 0}]
  - it: fails negated on what is no list
    asserts: [notContains: {path: word, content: x}]
  - it: fails negated on what is no map
    asserts: [isNotSubset: {path: word, content: {a: 1}}]
  - it: fails on lists of different lengths
    asserts: [lengthEqual: {paths: [letters, numbers]}]
  - it: fails on the length of a missing list
    asserts: [lengthEqual: {path: absent, count: 0}]
  - it: fails negated on mixed types
    asserts: [notLessOrEqual: {path: int, value: 0.5}]
  - it: fails negated when the value is greater
    asserts: [notGreaterOrEqual: {path: int, value: 0}]
  - it: fails on the wrong type
    asserts: [isType: {path: int, type: float64}]
  - it: fails negated on raw text that YAML does hold
    asserts: [notMatchRegexRaw: {pattern: wanted}]
  - it: errors without a pattern
    asserts: [notMatchRegex: {path: word}]
  - it: errors on a bad pattern
    asserts: [notMatchRegex: {path: word, pattern: "("}]
  - it: errors on an unknown assertion
    asserts: [equals: {path: int, value: 1}]
  - it: errors on two assertions in one item
    asserts: [{exists: {path: int}, isEmpty: {path: int}}]
