{{/* The Consul settings that servers and clients share, as YAML. */}}
{{- define "consul.agentConfig" -}}
datacenter: {{ quote .Values.datacenter }}
domain: {{ quote .Values.domain }}
log_level: {{ .Values.logLevel }}
data_dir: /consul/data
client_addr: 0.0.0.0
disable_update_check: true
ports:
  grpc: 8502
retry_join:
  - {{ include "consul.fullname" . }}-server.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "consul.serverConfig" -}}
{{- $config := include "consul.agentConfig" . | fromYaml -}}
{{- $server := dict "server" true "bootstrap_expect" (int .Values.server.replicas) "ui_config" (dict "enabled" .Values.ui.enabled) -}}
{{- mergeOverwrite $config $server (.Values.server.extraConfig | default dict) | toPrettyJson -}}
{{- end }}

{{- define "consul.clientConfig" -}}
{{- $config := include "consul.agentConfig" . | fromYaml -}}
{{- mergeOverwrite $config (.Values.client.extraConfig | default dict) | toPrettyJson -}}
{{- end }}
