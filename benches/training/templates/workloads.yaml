{{- range $name, $it := pick .Values "web" "worker" }}
{{- $fullname := printf "%s-%s" (include "library.fullname" $) $name }}
{{- $selector := dict "app.kubernetes.io/instance" $.Release.Name "app.kubernetes.io/component" $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $fullname }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "library.labels" $ | nindent 4 }}
spec:
  {{- if gt (int $it.replicas) 0 }}
  replicas: {{ $it.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- mergeOverwrite (deepCopy $it.podLabels) $selector | toYaml | nindent 8 }}
      annotations:
        checksum/settings: {{ include (print $.Template.BasePath "/settings.yaml") $ | sha256sum }}
        {{- range $key, $value := $it.podAnnotations }}
        {{ $key }}: {{ $value | squote }}
        {{- end }}
    spec:
      {{- $secrets := list }}
      {{- range concat $.Values.global.pullSecrets (list "") | compact | uniq }}
      {{- $secrets = append $secrets (dict "name" .) }}
      {{- end }}
      {{- if not (empty $secrets) }}
      imagePullSecrets: {{ toJson $secrets }}
      {{- end }}
      {{- with $it.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $it.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: {{ $name }}
          image: {{ include "library.image" (dict "image" $it.image "context" $) }}
          imagePullPolicy: {{ $it.image.pullPolicy }}
          args: {{- include "library.render" (dict "value" $it.args "context" $) | nindent 12 }}
          env:
            - name: {{ printf "%s_workers" $name | upper }}
              value: {{ add 1 (len $it.args) | quote }}
            {{- include "library.render" (dict "value" $it.env "context" $) | trim | nindent 12 }}
          ports:
            - containerPort: {{ $it.port }}
          {{- if $it.securityContext.enabled }}
          securityContext: {{- omit $it.securityContext "enabled" | toYaml | nindent 12 }}
          {{- end }}
          {{- if or $it.probe.enabled (eq $name "web") }}
          readinessProbe:
            tcpSocket: {port: {{ $it.port }} }
            {{- omit $it.probe "enabled" | toYaml | nindent 12 }}
          {{- end }}
          {{- if $it.resources }}
          resources: {{- toYaml $it.resources | nindent 12 }}
          {{- else if ne $it.preset "none" }}
          resources: {{- include "library.preset" $it.preset | nindent 12 }}
          {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $fullname }}
spec:
  selector: {{- toYaml $selector | nindent 4 }}
  ports:
    - port: {{ int64 $it.port }}
{{- end }}
