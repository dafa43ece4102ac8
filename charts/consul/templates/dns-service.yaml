{{- if .Values.dns.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "consul.fullname" . }}-dns
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "dns") | nindent 4 }}
spec:
  {{- with .Values.dns.clusterIP }}
  clusterIP: {{ quote . }}
  {{- end }}
  selector:
    {{- include "consul.selectorLabels" (list . "server") | nindent 4 }}
  ports:
    - {name: dns-tcp, port: 53, targetPort: dns-tcp}
    - {name: dns-udp, port: 53, targetPort: dns-udp, protocol: UDP}
{{- end }}
