resources: [source.yaml, shop.yaml, shop-values.yaml, blog.yaml, data.yaml]
patches:
  - target: {kind: HelmRelease, name: blog}
    patch: |
      - {op: add, path: /spec/values/replicas, value: 2}
