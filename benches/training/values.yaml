## What all charts of the release see.
##
global:
  registry: ""
  pullSecrets: []

nameOverride: ""
commonLabels: {}
clusterDomain: cluster.local

## The web pods.
##
web:
  ## How many there are, unless an autoscaler decides.
  replicas: 2
  ## The image. A digest wins over the tag, which is the chart's appVersion by default.
  image:
    registry: example.test
    repository: shop/web
    tag: ""
    digest: ""
    pullPolicy: IfNotPresent
  port: 8080
  ## Further variables. They are templates.
  ## env:
  ##   - name: MODE
  ##     value: quick
  env:
    - name: RELEASE
      value: "{{ .Release.Name }}"
  args: ["--listen", '0.0.0.0:8080']
  podLabels: {}
  podAnnotations:
    example.test/scrape: "true"
  ## A preset such as small, or resources of your own.
  preset: small
  resources: {}
  probe:
    enabled: true
    initialDelaySeconds: 10  # A cold start reads the whole catalogue.
    periodSeconds: 5
  securityContext:
    enabled: true
    runAsUser: 1001
    runAsNonRoot: true
    allowPrivilegeEscalation: false
    capabilities:
      drop:
        - ALL
  tolerations: []
  nodeSelector: ~

## The worker pods.
##
worker:
  ## How many there are, unless an autoscaler decides.
  replicas: 1
  ## The image. A digest wins over the tag, which is the chart's appVersion by default.
  image:
    registry: example.test
    repository: shop/worker
    tag: ""
    digest: ""
    pullPolicy: IfNotPresent
  port: 9090
  ## Further variables. They are templates.
  ## env:
  ##   - name: MODE
  ##     value: quick
  env:
    - name: RELEASE
      value: "{{ .Release.Name }}"
  args: ["--listen", '0.0.0.0:9090']
  podLabels: {}
  podAnnotations:
    example.test/scrape: "true"
  ## A preset such as small, or resources of your own.
  preset: small
  resources: {}
  probe:
    enabled: true
    initialDelaySeconds: 10  # A cold start reads the whole catalogue.
    periodSeconds: 5
  securityContext:
    enabled: true
    runAsUser: 1001
    runAsNonRoot: true
    allowPrivilegeEscalation: false
    capabilities:
      drop:
        - ALL
  tolerations: []
  nodeSelector: ~

## The password is generated if it is empty.
auth:
  user: shop
  password: ""

tls:
  generate: false

ingress:
  enabled: false
  hosts: []

## The application's settings. They are a template.
settings: |-
  name = "{{ include "library.fullname" . }}"
  ratio = 0.75
limits: &limits
  connections: 1024
  bodySize: 1.5
upstream:
  <<: *limits
  banner: >
    A long text that is folded
    into a single line.

sessions:
  enabled: true
