{{- define "catalog.webhookClusterRules" -}}
- apiGroups: [servicecatalog.k8s.io]
  resources: ["*"]
  verbs: [get, list, watch]
# Whoever registers a broker must be allowed to read its credentials.
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list]
{{- end }}

{{- include "catalog.rbac" (dict
  "root" .
  "component" "webhook"
  "clusterRules" (include "catalog.webhookClusterRules" .)
) }}
