---
# An empty document does not count.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.name" . }}
  namespace: {{ .Release.Namespace | lower }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      {{- with .Values.zone }}
      nodeSelector: {zone: {{ . }}}
      {{- end }}
      containers:
        - name: web
          image: example.test/shop
{{- range $index, $host := .Values.hosts }}
---
apiVersion: v1
kind: Service
metadata:
  name: host-{{ $index }}
spec:
  type: ExternalName
  externalName: {{ $host }}
{{- end }}
