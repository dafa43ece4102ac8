{{/* At most 44 characters, which leaves room in 63 for the longest suffix. */}}
{{- define "catalog.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-catalog" .Release.Name) (contains "catalog" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 44 | trimAll "-" -}}
{{- end }}

{{/* For objects outside any namespace, where two releases of one name would collide. */}}
{{- define "catalog.clusterName" -}}
{{ .Release.Namespace }}-{{ include "catalog.fullname" . }}
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "catalog.selectorLabels" -}}
{{- $root := first . -}}
app.kubernetes.io/name: {{ $root.Chart.Name }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "catalog.labels" -}}
{{- $root := first . -}}
{{ include "catalog.selectorLabels" . }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The kinds that the catalog serves, by plural name, as YAML. */}}
{{- define "catalog.kinds" -}}
clusterservicebrokers: {kind: ClusterServiceBroker, scope: Cluster}
clusterserviceclasses: {kind: ClusterServiceClass, scope: Cluster}
clusterserviceplans: {kind: ClusterServicePlan, scope: Cluster}
servicebindings: {kind: ServiceBinding, scope: Namespaced}
servicebrokers: {kind: ServiceBroker, scope: Namespaced}
serviceclasses: {kind: ServiceClass, scope: Namespaced}
serviceinstances: {kind: ServiceInstance, scope: Namespaced}
serviceplans: {kind: ServicePlan, scope: Namespaced}
{{- end }}
