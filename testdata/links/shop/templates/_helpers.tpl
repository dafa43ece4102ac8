{{- define "shop.name" -}}
{{ .Values.nameOverride | default .Chart.Name }}
{{- end }}

{{- define "shop.fullname" -}}
{{ .Values.fullnameOverride | default (printf "%s-%s" .Release.Name (include "shop.name" .)) }}
{{- end }}

{{- define "shop.namespace" -}}
{{ .Values.namespaceOverride | default .Release.Namespace }}
{{- end }}

{{- define "shop.account" -}}
{{ .Values.serviceAccount.name | default (ternary (include "shop.fullname" .) "default" .Values.serviceAccount.create) }}
{{- end }}

{{- define "shop.secret" -}}
{{ .Values.existingSecret | default (include "shop.fullname" .) }}
{{- end }}

{{- define "shop.selector" -}}
app.kubernetes.io/name: {{ include "shop.name" . }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "shop.labels" -}}
{{ include "shop.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}
