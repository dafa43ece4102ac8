apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "library.fullname" . }}
data:
  # A comment that stays in the output.
  shop.toml: |-
    {{- tpl .Values.settings . | nindent 4 }}
  upstream.json: {{ toPrettyJson .Values.upstream | quote }}
  board.json: {{ .Files.Get "files/board.json" | fromJson | toRawJson | quote }}
  sessions: "{{ .Values.sessionService.host }}:{{ .Values.sessionService.port }}"
  domain: {{ (split "." .Values.clusterDomain)._0 | title }}
  {{- range $index := until 2 }}
  peer-{{ $index }}: {{ printf "%v.%s" (sub 2 $index) $.Values.clusterDomain }}
  {{- end }}
  {{- (.Files.Glob "files/*.sh").AsConfig | nindent 2 }}
