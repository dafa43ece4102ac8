{{- if .Values.metrics.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "shop.fullname" . }}
  namespace: {{ include "shop.namespace" . }}
spec:
  selector:
    matchLabels:
      {{- include "shop.selector" . | nindent 6 }}
      component: web
  endpoints:
    - port: telemetry
{{- end }}
