apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  interval: 1h
  chart:
    spec: {chart: shop, version: 1.4.0, sourceRef: {kind: HelmRepository, name: example}}
  valuesFrom: [{kind: ConfigMap, name: shop-values}]
  postRenderers:
    - kustomize:
        images: [{name: example.com/shop, newTag: one}]
