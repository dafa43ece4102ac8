{{- $webhook := .Values.webhook -}}
{{- $name := printf "%s-webhook" (include "catalog.fullname" .) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "catalog.labels" (list . "webhook") | nindent 4 }}
spec:
  replicas: {{ int $webhook.replicas }}
  selector:
    matchLabels:
      {{- include "catalog.selectorLabels" (list . "webhook") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "catalog.labels" (list . "webhook") | nindent 8 }}
      {{- with $webhook.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "catalog.podSettings" (list . $webhook) | nindent 6 }}
      containers:
        - name: webhook
          {{- include "catalog.containerSettings" (list . $webhook) | nindent 10 }}
          args:
            - webhook
            - --secure-port=8443
            - --healthz-server-bind-port=8081
            {{- include "catalog.sharedFlags" . | nindent 12 }}
          ports:
            - {name: https, containerPort: 8443}
            - {name: health, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /healthz/ready, port: health}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 30
          volumeMounts:
            - name: certificate
              mountPath: /var/run/service-catalog-webhook
              readOnly: true
      volumes:
        - name: certificate
          secret:
            secretName: {{ $webhook.certificate.existingSecret | default $name | quote }}
