apiVersion: v2
name: consul
description: Consul servers, node agents, DNS, the web UI and catalog sync
type: application
version: 1.0.0
appVersion: "1.21.5"
kubeVersion: ">=1.25.0-0"
keywords:
  - consul
  - service-discovery
