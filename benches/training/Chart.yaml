apiVersion: v2
name: training
description: >-
  What `cargo xtask dist` trains on. It is written in the manner of large public charts,
  with a library of helpers, a subchart, a schema and commented values.
version: 1.0.0
appVersion: "2.4.1"
kubeVersion: ">=1.23.0-0"
keywords: [shop, example]
annotations:
  category: Example
  images: |
    - name: shop
      image: example.test/shop:2.4.1
dependencies:
  - name: library
    version: 1.x.x
    tags: [library]
  - name: cache
    version: ~1.2
    alias: sessions
    condition: sessions.enabled
    import-values:
      - child: service
        parent: sessionService
