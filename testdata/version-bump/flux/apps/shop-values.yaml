apiVersion: v1
kind: ConfigMap
metadata: {name: shop-values}
data:
  values.yaml: |
    replicas: 3
