{{- if .Values.client.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "consul.fullname" . }}-client
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "client") | nindent 4 }}
data:
  client.json: |
    {{- include "consul.clientConfig" . | nindent 4 }}
{{- end }}
