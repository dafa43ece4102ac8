apiVersion: v1
kind: Service
metadata:
  name: {{ template "library.fullname" . }}
  labels:
{{ include "library.labels" . | indent 4 }}
spec:
  type: ExternalName
  externalName: {{ required "a host is needed" .Values.service.host }}
