apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: example}
spec: {url: "https://charts.example.com", interval: 1h}
