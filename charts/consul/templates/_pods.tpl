{{/* The pod settings that every component has. Takes (list $ COMPONENT_VALUES). */}}
{{- define "consul.podSettings" -}}
{{- $component := last . -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 100
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
{{- with (first .).Values.imagePullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- with $component.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with $component.tolerations }}
tolerations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The container settings that every component has. Takes the component's values. */}}
{{- define "consul.containerSettings" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- with .resources }}
resources:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "consul.image" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end }}

{{/* What a server and a client run alike. Takes (list $ FIELD), the pod field that names the agent. */}}
{{- define "consul.agent" -}}
{{- $root := first . -}}
{{- $gossip := $root.Values.gossipEncryption -}}
{{ include "consul.image" $root }}
command: [consul, agent]
args:
  - -config-dir=/consul/config
  - -node=$(AGENT_NAME)
  - -advertise=$(POD_IP)
  {{- if $gossip.secretName }}
  - -encrypt=$(GOSSIP_KEY)
  {{- end }}
env:
  - name: AGENT_NAME
    valueFrom:
      fieldRef:
        fieldPath: {{ last . }}
  - name: POD_IP
    valueFrom:
      fieldRef:
        fieldPath: status.podIP
  {{- if $gossip.secretName }}
  - name: GOSSIP_KEY
    valueFrom:
      secretKeyRef:
        name: {{ quote $gossip.secretName }}
        key: {{ quote $gossip.secretKey }}
  {{- end }}
readinessProbe:
  # The endpoint answers 200 with an empty string while there is no leader.
  exec:
    command: [sh, -c, 'wget -qO- http://127.0.0.1:8500/v1/status/leader | grep -q :']
  periodSeconds: 5
  timeoutSeconds: 3
{{- end }}
