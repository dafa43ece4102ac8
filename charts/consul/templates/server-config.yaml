apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "consul.fullname" . }}-server
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "server") | nindent 4 }}
data:
  server.json: |
    {{- include "consul.serverConfig" . | nindent 4 }}
