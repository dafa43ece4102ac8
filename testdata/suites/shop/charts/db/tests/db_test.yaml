suite: a subchart
tests:
  - it: passes with names and values of its own
    set: {size: large, global.region: north}
    template: config.yaml
    asserts:
      - equal: {path: data, value: {size: large, region: north}}
  - it: passes without the templates of its parent
    asserts:
      - isKind: {of: ConfigMap}
  - it: passes with a helper that sees its values
    set: {size: large}
    inline: "{{ .Chart.Name }} {{ .Values.size }}"
    asserts:
      - equalRaw: {value: db large}
