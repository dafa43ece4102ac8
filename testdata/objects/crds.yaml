# Installed before any object is tried.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations: [{rule: "self.metadata.name.size() < 60"}]
          properties:
            status: {type: object, properties: {ready: {type: integer, minimum: 1}}}
            spec:
              type: object
              required: [size, colour]
              x-kubernetes-validations:
                - {rule: "self.size <= self.most", message: size exceeds most}
                - {rule: "!has(self.parts) || self.parts.all(part, part.count < 100)"}
                - {rule: "self.?code.orValue('') != 'ab-2' && (self.colour == 'blue' ? has(self.note) : true)"}
                - {rule: "self.size == oldSelf.size"}
              properties:
                size: {type: integer, format: int32, minimum: 0, exclusiveMinimum: true, multipleOf: 2}
                most: {type: integer, maximum: 1000}
                ratio: {type: number, minimum: 0, maximum: 1, exclusiveMaximum: true}
                colour: {type: string, enum: [red, blue], default: red}
                code: {type: string, pattern: '^[a-z]+-\d$', minLength: 2, maxLength: 8}
                port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[a-z]+$"}
                since: {type: string, format: date-time}
                period: {type: string, format: duration}
                address: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
                link: {type: string, format: uri}
                note: {type: string, nullable: true}
                tags: {type: array, minItems: 1, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
                parts:
                  type: array
                  maxItems: 10
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, count: {type: integer, default: 1}}
                settings: {type: object, minProperties: 1, additionalProperties: {type: string}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                source:
                  type: object
                  oneOf: [{required: [file]}, {required: [url]}]
                  properties: {file: {type: string}, url: {type: string}}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
