{{- define "catalog.controllerManagerClusterRules" -}}
- apiGroups: [servicecatalog.k8s.io]
  resources: ["*"]
  verbs: [get, list, watch, create, update, patch, delete]
# A binding's credentials go into a Secret in the binding's namespace.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, update, delete]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [events]
  verbs: [create, update, patch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list]
{{- end }}

{{- define "catalog.controllerManagerRules" -}}
# The cluster's id and the leader's lock.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, list, watch, create, update]
{{- end }}

{{- include "catalog.rbac" (dict
  "root" .
  "component" "controller-manager"
  "clusterRules" (include "catalog.controllerManagerClusterRules" .)
  "rules" (include "catalog.controllerManagerRules" .)
) }}
