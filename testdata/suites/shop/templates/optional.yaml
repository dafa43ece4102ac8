{{- if .Values.refuse }}{{ fail .Values.refuse }}{{ end }}
{{- if .Values.refuseInHelper }}{{ template "shop.refuse" }}{{ end }}
{{- if .Values.includeMissing }}{{ include "missing" . }}{{ end }}
{{- .Values.literal }}
