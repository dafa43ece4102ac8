{{/*
The storageClassName of the claims and volumes, quoted, or nothing to leave the
field out. Kubernetes gives a claim without the field the default class, and a
claim with "" none, so the value is tested for its type and not for its truth.
*/}}
{{- define "consul.storageClass" -}}
{{- $persistence := .Values.server.persistence -}}
{{- if kindIs "string" $persistence.storageClass -}}
  {{- ternary "" $persistence.storageClass (eq $persistence.storageClass "-") | quote -}}
{{- else if ne $persistence.type "dynamic" -}}
  ""
{{- else if $persistence.zone.provisioner -}}
  {{- include "consul.clusterName" . | quote -}}
{{- end -}}
{{- end }}
