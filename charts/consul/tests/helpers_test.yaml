suite: helpers
tests:
  - it: names objects for the release and the chart
    release: {name: kv}
    helper: consul.fullname
    asserts:
      - equalRaw: {value: kv-consul}
  - it: does not say consul twice, and has no dots in a name
    release: {name: consul.eu}
    helper: consul.fullname
    asserts:
      - equalRaw: {value: consul-eu}
  - it: cuts a long name, but not after a dash
    release: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
    helper: consul.fullname
    asserts:
      - matchRegexRaw: {pattern: "^a{44}$"}
  - it: makes a label of a version with build metadata
    chart: {version: 1.2.3+build.4}
    inline: '{{ include "consul.labels" (list . "server") }}'
    asserts:
      - isSubset:
          content:
            helm.sh/chart: consul-1.2.3_build.4
            app.kubernetes.io/component: server
  - it: lets extra settings win over the chart's
    set:
      server.extraConfig: {log_level: trace, ports: {https: 8501}}
    helper: consul.serverConfig
    asserts:
      - isSubset:
          content:
            bootstrap_expect: 3
            log_level: trace
            ports: {grpc: 8502, https: 8501}
