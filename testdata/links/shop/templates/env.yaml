apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.fullname" . }}-env
  namespace: {{ include "shop.namespace" . }}
data:
  LEVEL: info
