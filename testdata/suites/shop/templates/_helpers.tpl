{{- define "shop.name" -}}
{{ .Release.Name | lower }}-shop
{{- end }}
{{- define "shop.refuse" }}{{ fail "refused by a helper" }}{{ end }}
