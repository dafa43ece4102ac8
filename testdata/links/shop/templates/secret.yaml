{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "shop.fullname" . }}
  namespace: {{ include "shop.namespace" . }}
stringData:
  password: {{ randAlpha 16 }}
{{- end }}
