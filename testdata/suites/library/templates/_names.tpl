# Text outside a definition never runs.
{{- define "library.name" -}}
{{- if .Values.name -}}
{{ .Values.name }}
{{- else -}}
{{ .Chart.Name }}
{{- end -}}
{{- end }}

{{- define "library.labels" -}}
{{- range $key, $value := required "labels are required" .labels }}
{{ $key }}: {{ quote $value }}
{{- end }}
{{- end }}
