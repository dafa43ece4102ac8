apiVersion: v1
kind: Service
metadata:
  name: {{ include "catalog.fullname" . }}-webhook
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "catalog.labels" (list . "webhook") | nindent 4 }}
spec:
  selector:
    {{- include "catalog.selectorLabels" (list . "webhook") | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
