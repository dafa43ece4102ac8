# yaml-language-server: $schema=docs/chartwright.schema.json

# The charts in testdata/ have faults on purpose.
include: charts
kubeVersion: ["1.28", "1.34"]
denyWarnings: true

releases:
  - name: consul
    chart: charts/consul
    values: charts/consul/examples/minikube.yaml
    environment: minikube

environments:
  minikube:
    cluster: minikube
