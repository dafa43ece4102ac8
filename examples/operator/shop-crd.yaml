# Apply this before the operator starts.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shops.example.test
spec:
  group: example.test
  scope: Namespaced
  names: {kind: Shop, plural: shops}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                replicas: {type: integer, minimum: 0, maximum: 100}
                public: {type: boolean}
                user: {type: integer, minimum: 1, maximum: 2147483647}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
