{{- $sync := .Values.syncCatalog -}}
{{- if $sync.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "consul.fullname" . }}-sync
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "sync") | nindent 4 }}
spec:
  replicas: 1
  # Two copies would undo each other's registrations.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "consul.selectorLabels" (list . "sync") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "consul.labels" (list . "sync") | nindent 8 }}
      {{- with $sync.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "consul.fullname" . }}-sync
      {{- include "consul.podSettings" (list . $sync) | nindent 6 }}
      {{- with $sync.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: sync
          image: {{ printf "%s:%s" $sync.image.repository $sync.image.tag | quote }}
          imagePullPolicy: {{ $sync.image.pullPolicy }}
          command: [consul-k8s-control-plane, sync-catalog]
          args:
            - -addresses={{ include "consul.fullname" . }}-server.{{ .Release.Namespace }}.svc
            - -http-port=8500
            - -grpc-port=8502
            - -log-level={{ .Values.logLevel }}
            - -consul-domain={{ .Values.domain }}
            - -to-consul={{ $sync.toConsul }}
            - -to-k8s={{ $sync.toKubernetes }}
            - -k8s-write-namespace={{ .Release.Namespace }}
            - -allow-k8s-namespace=*
            {{- range $sync.denyNamespaces }}
            - -deny-k8s-namespace={{ . }}
            {{- end }}
          ports:
            - {name: health, containerPort: 8080}
          readinessProbe:
            httpGet:
              path: /health/ready
              port: health
          {{- include "consul.containerSettings" $sync | nindent 10 }}
{{- end }}
