{{/* At most 45 characters: a StatefulSet with a name over 52 makes no pods. */}}
{{- define "consul.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-consul" .Release.Name) (contains "consul" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 45 | trimAll "-" -}}
{{- end }}

{{/* For objects outside any namespace, where two releases of one name would collide. */}}
{{- define "consul.clusterName" -}}
{{ .Release.Namespace }}-{{ include "consul.fullname" . }}
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "consul.selectorLabels" -}}
{{- $root := first . -}}
app.kubernetes.io/name: {{ $root.Chart.Name }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "consul.labels" -}}
{{- $root := first . -}}
{{ include "consul.selectorLabels" . }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" }}
{{- end }}
