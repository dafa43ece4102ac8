{{- if .Values.ui.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "consul.fullname" . }}-ui
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "ui") | nindent 4 }}
  {{- with .Values.ui.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.ui.service.type }}
  selector:
    {{- include "consul.selectorLabels" (list . "server") | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- end }}
