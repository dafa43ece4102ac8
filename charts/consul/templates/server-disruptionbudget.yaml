{{- if .Values.server.disruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "consul.fullname" . }}-server
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "server") | nindent 4 }}
spec:
  maxUnavailable: {{ div (sub .Values.server.replicas 1) 2 | max 1 }}
  selector:
    matchLabels:
      {{- include "consul.selectorLabels" (list . "server") | nindent 6 }}
{{- end }}
