{{/* The pod settings that every component has. Takes (list $ COMPONENT_VALUES). */}}
{{- define "catalog.podSettings" -}}
{{- $component := last . -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 65534
  runAsGroup: 65534
  fsGroup: 65534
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
{{- with $component.nodeSelector }}
nodeSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $component.tolerations }}
tolerations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The container settings that every component has. Takes (list $ COMPONENT_VALUES). */}}
{{- define "catalog.containerSettings" -}}
{{- $root := first . -}}
{{- $image := $root.Values.image -}}
image: {{ printf "%s:%s" $image.repository ($image.tag | default $root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- with (last .).resources }}
resources:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The flags that the controller manager and the webhook must agree on. */}}
{{- define "catalog.sharedFlags" -}}
- -v={{ int .Values.verbosity }}
{{- range $gate, $enabled := .Values.featureGates }}
- --feature-gates={{ $gate }}={{ $enabled }}
{{- end }}
{{- end }}
