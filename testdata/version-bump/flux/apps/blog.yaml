apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: blog}
spec:
  interval: 1h
  chart:
    spec: {chart: shop, version: 1.4.0, sourceRef: {kind: HelmRepository, name: example}}
  values:
    logLevel: ${LEVEL}
