{{/*
A component's service account, with a cluster role and a role bound to it. Takes
a dict of root, component, clusterRules and rules, and annotations for hooks.
*/}}
{{- define "catalog.rbac" -}}
{{- $root := .root -}}
{{- $name := printf "%s-%s" (include "catalog.fullname" $root) .component -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ quote $root.Release.Namespace }}
  {{- include "catalog.rbacMetadata" . | nindent 2 }}
{{- $clusterName := printf "%s-%s" (include "catalog.clusterName" $root) .component }}
{{- $roles := list (dict "kind" "ClusterRole" "name" $clusterName "rules" .clusterRules) }}
{{- with .rules }}
{{- $roles = append $roles (dict "kind" "Role" "name" $name "rules" . "namespace" $root.Release.Namespace) }}
{{- end }}
{{- range $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata:
  {{- pick . "name" "namespace" | toYaml | nindent 2 }}
  {{- include "catalog.rbacMetadata" $ | nindent 2 }}
rules:
  {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata:
  {{- pick . "name" "namespace" | toYaml | nindent 2 }}
  {{- include "catalog.rbacMetadata" $ | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ quote $root.Release.Namespace }}
{{- end }}
{{- end }}

{{- define "catalog.rbacMetadata" -}}
labels:
  {{- include "catalog.labels" (list .root .component) | nindent 2 }}
{{- with .annotations }}
annotations:
  {{- . | nindent 2 }}
{{- end }}
{{- end }}
