apiVersion: v1
kind: Service
metadata:
  name: {{ include "shop.fullname" . }}
  namespace: {{ include "shop.namespace" . }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
    component: web # labels
spec:
  selector:
    {{- include "shop.selector" . | nindent 4 }}
    component: web # selects
  ports:
    - name: web
      port: {{ .Values.service.port }}
      targetPort: http
    {{- if .Values.metrics.enabled }}
    - name: telemetry
      port: {{ .Values.metrics.port }}
      targetPort: metrics
    {{- end }}
