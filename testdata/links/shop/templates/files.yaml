apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.fullname" . }}-files
  namespace: {{ include "shop.namespace" . }}
data:
  shop.ini: |
    self = http://{{ include "shop.fullname" . }}.{{ include "shop.namespace" . }}.svc:{{ .Values.service.port }}/
