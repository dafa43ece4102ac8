# Changes to the seeds of ../extensions.yaml that no blind mutation would make. A key is a seed's name and
# the steps to one of its fields; each item of its list is a value to try there.
mutating webhooks 0 rules 0 resources: [["*", pods], [pods, "*"], ["*", pods/log], ["*/*", pods], [pods/*, pods/log], [pods/log, pods/*], ["*/log", pods/log], [pods/*, pods]]
mutating webhooks 0 clientConfig service path: [/, /a/, /a//b, /A, /a_b, /v1/a.b-c, "/a?b=c"]
mutating webhooks 0 admissionReviewVersions: [[v2], [v2, v1], [v1beta1]]
mutating webhooks 0 clientConfig: [{service: {name: "A B", namespace: "A B"}}, {service: {name: a, namespace: a}, caBundle: ""}, {service: {name: a, namespace: a}, url: ""}, {service: {name: a, namespace: a}, caBundle: Cg==}]
mutating webhooks 0 name: [a.b.c., A.b.c, a.b.c/d]
mutating webhooks 0 rules: [[{}], [{operations: [CREATE, CREATE], apiGroups: ["", ""], apiVersions: [v1], resources: [pods, pods]}]]
mutating webhooks 0 matchConditions 0 expression: ["1", "'a'", "params.a", "variables.a", "namespaceObject.a", "nothing(object)"]
validating webhooks 0 clientConfig url: ["http://example.test", "https://", "https://a@example.test", "https://example.test?a=b", "https://example.test#a", "https://example.test:8443/A_b"]
policy spec validations 0 expression:
  - "object.spec.replicas <"
  - "object.spec.replicas = 1"
  - "objet.spec.replicas == 1"
  - "object.spec.containers.all(c, has(c.image) && !c.image.endsWith(':latest'))"
  - "object.metadata.?labels[?'a'].orValue('') in ['a', \"b\", r'\\d']"
  - "object.metadata.name.matches('\\d')"
  - "{'a': 1, 'b': 2,}.exists(k, v, v > 0x1) ? 1u < 2u : 1.5e3 > .5 // why"
  - "quantity('1Gi').isGreaterThan(quantity('1Mi')) && sets.contains([1], [1]) && type(1) == int"
  - "authorizer.group('').resource('pods').check('get').allowed()"
  - "object.metadata.namespace == request.namespace and true"
gadgets.example.com spec versions 0 schema openAPIV3Schema properties spec properties size:
  - {type: string, pattern: "(?=a)"}
  - {type: string, pattern: "^[a-z", default: a}
  - {type: string, enum: [a], default: b}
  - {type: string, default: 1}
  - {type: "null"}
  - {type: array}
  - {type: array, items: [{type: string}]}
  - {type: array, items: {type: string}, uniqueItems: true}
  - {type: array, items: {type: string, unknown: 1}}
  - {type: array, items: {type: string, required: true}}
  - {type: array, items: {type: object}, x-kubernetes-list-type: set}
  - {type: object, properties: {a: {type: string}}, additionalProperties: false}
  - {type: object, properties: {a: {type: string}}, additionalProperties: true}
  - {type: object, properties: {a: {type: string}}, additionalProperties: {type: string}}
  - {type: object, properties: {a: {type: string}}, default: {b: c}}
  - {type: object, properties: {a: {type: string}}, required: [a], default: {}}
  - {type: object, properties: {a: {type: string, default: a}}, required: [a], default: {}}
  - {type: object, additionalProperties: false}
  - {type: object, anyOf: [{properties: {a: {minLength: 1}}}]}
  - {type: object, properties: {a: {type: string}}, anyOf: [{properties: {a: {type: string}}}]}
  - {x-kubernetes-preserve-unknown-fields: true}
  - {x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}]}
  - {x-kubernetes-int-or-string: true, oneOf: [{type: integer}, {type: string}]}
  - {x-kubernetes-int-or-string: true, type: string}
  - {type: integer, x-kubernetes-validations: [{rule: "self > 0", message: "a\nb"}]}
  - {type: integer, x-kubernetes-validations: [{rule: "self >"}]}
  - {type: integer, default: 0, x-kubernetes-validations: [{rule: "self > 0"}]}
  - {type: object, properties: {a: {type: string}}, x-kubernetes-validations: [{rule: "self.b == 'a'"}]}
gadgets.example.com spec conversion webhook clientConfig caBundle: [Cg==, ""]
gadgets.example.com spec versions 0 selectableFields: [[{jsonPath: .spec.size}], [{jsonPath: .spec.gone}], [{jsonPath: .spec.parts}]]
gadgets.example.com status: [{storedVersions: [v0], acceptedNames: {kind: "", plural: ""}, conditions: []}]
widget spec code: [ab-2, ab-3]
widget spec colour: [blue]
widget spec since: ["2026-01-31t12:00:00z", "2026-01-31", "2026-01-31T12:00:00.5+01:00"]
widget spec period: [1h30m, 5 days, "5", 1w, abc, 5x]
widget spec address: ["2001:db8::1"]
widget spec parts: [[{name: a}, {name: b, count: 100}], [{name: a}, {name: a, count: 2}]]
widget spec source: [{file: a, url: b}, {url: b}]
