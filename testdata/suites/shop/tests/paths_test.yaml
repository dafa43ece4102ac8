suite: paths
templates: [data.yaml]
tests:
  - it: passes for children
    asserts:
      - equal: {path: $.int, value: 1}
      - equal: {path: .int, value: 1}
      - equal: {path: 'dotted["example.test/key"]', value: value}
      - equal: {path: "$['dotted']['example.test/key']", value: value}
      - equal: {path: dotted.plain/key, value: other}
      - matchRegex: {path: "dotted.*", pattern: ^(value|other)$}
      - matchRegex: {path: "['text', 'word']", pattern: ^(1|yes)$}
      - isSubset: {path: "", content: {int: 1}}
      - exists: {path: nothing}
      - notExists: {path: int.deeper}
  - it: passes for indexes and slices
    asserts:
      - equal: {path: "numbers[0]", value: 0}
      - equal: {path: "numbers[-1]", value: 5}
      - equal: {path: "letters[0, 2]", value: a}
      - equal: {path: "letters[0:3:2]", value: a}
      - equal: {path: "letters[::-2]", value: a}
      - equal: {path: "numbers[3:4]", value: 3}
      - equal: {path: "numbers[-1:]", value: 5}
      - equal: {path: "numbers[:1]", value: 0}
      - notExists: {path: "numbers[6]"}
      - notExists: {path: "numbers[-7]"}
      - notExists: {path: "numbers[4:2]"}
      - isType: {path: "numbers[*]", type: int}
  - it: passes for descent and keys
    asserts:
      - equal: {path: ..mode, value: plain}
      - equal: {path: "..[?(@.port == 80)].name", value: http}
      - equal: {path: "ports[0].tls.mode~", value: mode}
      - matchRegex: {path: "dotted[*]~", pattern: /key$}
  - it: passes for filters
    asserts:
      - equal: {path: 'ports[?(@.name == "http")].port', value: 80}
      - equal: {path: "ports[?(@.name!='http'&&@.port<1000)].port", value: 443}
      - equal: {path: "ports[?(@.port >= 9000.0)].name", value: admin}
      - equal: {path: "ports[?(@.port > 80 && @.port <= 443)].name", value: https}
      - equal: {path: "ports[?(@.name =~ /^a.*n$/)].port", value: 9000}
      - equal: {path: "ports[?(@.tls)].name", value: http}
      - equal: {path: "ports[?(!@.open)].name", value: admin}
      - equal: {path: "ports[?(@.open == false)].name", value: https}
      - equal: {path: "ports[?(!(@.port == 80 || @.port == 9000))].name", value: https}
      - equal: {path: "ports[?(@.port == $.wanted)].name", value: https}
      - equal: {path: "$[?(@.nothing == null)].int", value: 1}
      - equal: {path: "letters[?(@ != 'a')]", value: b}
      - notExists: {path: "ports[?(@.absent != 1)]"}
      - notExists: {path: "ports[?(@.port == '80')]"}
  - it: fails if one of several results differs
    asserts: [equal: {path: "letters[*]", value: a}]
  - it: fails negated if one of several results is equal
    asserts: [notEqual: {path: "letters[*]", value: b}]
  - it: errors on a path that does not parse
    asserts: [notExists: {path: "ports[name]"}]
  - it: errors on a slice without progress
    asserts: [notExists: {path: "ports[::0]"}]
