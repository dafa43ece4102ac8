apiVersion: v2
name: catalog
description: The Kubernetes Service Catalog, with its webhook, CRDs and migration jobs
type: application
version: 1.0.0
appVersion: "v0.3.1"
kubeVersion: ">=1.25.0-0"
keywords:
  - service-catalog
  - open-service-broker
