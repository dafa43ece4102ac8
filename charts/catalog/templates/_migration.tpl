{{/*
The annotations of something that the jobs need. Takes its weight. It is a hook
because the first job runs before the release's ordinary objects are upgraded,
and it stays until the next upgrade because the second job needs it too.
*/}}
{{- define "catalog.migrationHook" -}}
helm.sh/hook: pre-upgrade
helm.sh/hook-weight: {{ quote . }}
helm.sh/hook-delete-policy: before-hook-creation
{{- end }}

{{/*
The storageClassName of the claim and volume, quoted, or nothing to leave the
field out. Kubernetes gives a claim without the field the default class, and a
claim with "" none, so the value is tested for its type and not for its truth.
*/}}
{{- define "catalog.storageClass" -}}
{{- $persistence := .Values.persistence -}}
{{- if kindIs "string" $persistence.storageClass -}}
  {{- ternary "" $persistence.storageClass (eq $persistence.storageClass "-") | quote -}}
{{- else if ne $persistence.type "dynamic" -}}
  ""
{{- else if $persistence.zone.provisioner -}}
  {{- include "catalog.clusterName" . | quote -}}
{{- end -}}
{{- end }}
