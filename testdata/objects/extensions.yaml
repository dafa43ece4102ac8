apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mutating}
webhooks:
  - name: change.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: web, namespace: default, path: /change, port: 443}, caBundle: AAEC}
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods], scope: Namespaced}]
    namespaceSelector: {matchLabels: {a: b}}
    matchConditions: [{name: named, expression: "object.metadata.name != 'a'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validating}
webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://check.example.test/check"}
    rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: policy}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments], resourceNames: [web]}]
  variables: [{name: most, expression: "5"}]
  validations: [{expression: "object.spec.replicas <= 5", message: too many, reason: Invalid}]
  auditAnnotations: [{key: count, valueExpression: "string(object.spec.replicas)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: binding}
spec:
  policyName: policy
  validationActions: [Deny]
  paramRef: {name: settings, parameterNotFoundAction: Deny}
  matchResources: {namespaceSelector: {matchLabels: {a: b}}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {name: web, namespace: default}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets, shortNames: [gd], categories: [all]}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: web, namespace: default}}}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]
      subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: {type: object}
            spec:
              type: object
              oneOf: [{required: [size]}]
              properties:
                size: {type: integer, default: 1}
                port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: widget, labels: {a: b}, finalizers: [keep]}
spec:
  size: 4
  most: 8
  ratio: 0.5
  colour: red
  code: ab-1
  port: http
  since: "2026-01-31T12:00:00Z"
  period: 5m
  address: 192.0.2.1
  link: https://example.com/
  note: text
  tags: [a, b]
  parts: [{name: a, count: 1}]
  settings: {a: b}
  extra: {anything: [1]}
  source: {file: a}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
status: {ready: 1}
