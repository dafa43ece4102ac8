{{- define "catalog.migrationClusterRules" -}}
- apiGroups: [servicecatalog.k8s.io]
  resources: ["*"]
  verbs: [get, list, watch, create, update, patch, delete]
# A restored binding takes over its Secret again.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, update]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list]
# Writes to the catalog are blocked during the backup.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  verbs: [get, create, delete]
{{- end }}

{{- define "catalog.migrationRules" -}}
# The controller manager is stopped while its objects move.
- apiGroups: [apps]
  resources: [deployments, deployments/scale]
  verbs: [get, list, update, patch]
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [get, delete]
{{- end }}

{{- if .Values.migration.enabled }}
{{- include "catalog.rbac" (dict
  "root" .
  "component" "migration"
  "clusterRules" (include "catalog.migrationClusterRules" .)
  "rules" (include "catalog.migrationRules" .)
  "annotations" (include "catalog.migrationHook" -10)
) }}
{{- end }}
