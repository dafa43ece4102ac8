apiVersion: v1
kind: ConfigMap
metadata:
  name: db-{{ .Chart.Version }}
data:
  size: {{ .Values.size | default "small" }}
  region: {{ .Values.global.region | default "none" }}
