{{- if .Values.crds.install }}
{{- range $plural, $type := include "catalog.kinds" . | fromYaml }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.servicecatalog.k8s.io
  labels:
    {{- include "catalog.labels" (list $ "api") | nindent 4 }}
    # The controller manager finds its CRDs by this label.
    svcat: "true"
  annotations:
    # The API server refuses a group under k8s.io that does not say how it was reviewed.
    api-approved.kubernetes.io: unapproved, predates the review process
    {{- if $.Values.crds.keep }}
    helm.sh/resource-policy: keep
    {{- end }}
spec:
  group: servicecatalog.k8s.io
  scope: {{ $type.scope }}
  names:
    kind: {{ $type.kind }}
    plural: {{ $plural }}
    singular: {{ lower $type.kind }}
    categories: [svcat]
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        # The webhook validates the fields.
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
{{- end }}
{{- end }}
