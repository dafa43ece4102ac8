{{- $settings := lookup "v1" "ConfigMap" .Release.Namespace "settings" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {shop: {{ quote .Release.Name }} }
  template:
    metadata:
      labels: {shop: {{ quote .Release.Name }} }
    spec:
      containers:
        - name: shop
          image: {{ quote .Values.image }}
          args: ["--user={{ .Values.user }}", "--currency={{ dig "data" "currency" "EUR" $settings }}"]
          envFrom:
            - secretRef: {name: {{ quote .Release.Name }} }
{{- if .Values.public }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector: {shop: {{ quote .Release.Name }} }
  ports:
    - port: 8080
{{- end }}
