suite: webhook registration
templates: [webhook-registration.yaml]
release: {name: svc, namespace: infra}
tests:
  - it: makes a certificate on the first install
    asserts:
      - documentSelector: {path: kind, value: Secret}
        matchRegex: {path: 'data["ca.crt","tls.crt"]', pattern: BEGIN CERTIFICATE, decodeBase64: true}
      - documentSelector: {path: webhooks, matchMany: true}
        matchRegex: {path: "webhooks[*].clientConfig.caBundle", pattern: BEGIN CERTIFICATE, decodeBase64: true}
  - it: keeps the certificate that the cluster has
    kubernetesProvider:
      scheme:
        v1/Secret:
          gvr: {version: v1, resource: secrets}
          namespaced: true
      objects:
        - apiVersion: v1
          kind: Secret
          metadata: {name: svc-catalog-webhook, namespace: infra}
          data: {ca.crt: a2VwdA==, tls.crt: a2VwdA==, tls.key: a2VwdA==}
    asserts:
      - documentSelector: {path: kind, value: Secret}
        equal: {path: data.*, value: kept, decodeBase64: true}
      - documentSelector: {path: webhooks, matchMany: true}
        equal: {path: "webhooks[*].clientConfig.caBundle", value: kept, decodeBase64: true}
  - it: leaves the certificate and its authority to another tool
    set:
      webhook.certificate.existingSecret: webhook-tls
      webhook.annotations: {example.com/inject-ca-from: infra/webhook-tls}
    asserts:
      - hasDocuments: {count: 2}
      - notExists: {path: ..caBundle}
      - equal: {path: metadata.annotations, value: {example.com/inject-ca-from: infra/webhook-tls}}
---
suite: webhook pods
templates: [webhook-deployment.yaml]
tests:
  - it: mount an existing secret, and take annotations
    set:
      webhook.certificate.existingSecret: webhook-tls
      webhook.podAnnotations: {example.com/team: platform}
    asserts:
      - equal: {path: ..secretName, value: webhook-tls}
      - equal: {path: spec.template.metadata.annotations, value: {example.com/team: platform}}
