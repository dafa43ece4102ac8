apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: coupons.shop.example.test
spec:
  group: shop.example.test
  scope: Namespaced
  names: {kind: Coupon, plural: coupons}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              description: A discount, which a customer can use
                until it runs out.
              type: object
              x-kubernetes-validations:
                - rule: self.percent < 100
              properties:
                percent:
                  type: integer
