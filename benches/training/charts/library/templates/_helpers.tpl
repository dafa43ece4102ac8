{{/*
The name of the release's objects, short enough for a label.
*/}}
{{- define "library.fullname" -}}
{{- $name := default .Chart.Name .Values.nameOverride -}}
{{- $release := regexReplaceAll "[^a-z0-9-]+" (lower .Release.Name) "-" -}}
{{- if contains $name $release -}}
{{- $release | trunc 50 | trimSuffix "-" -}}
{{- else -}}
{{- printf "%s-%s" $release $name | trunc 50 | trimSuffix "-" -}}
{{- end -}}
{{- end -}}

{{/*
A value as YAML, with the templates in it run.
*/}}
{{- define "library.render" -}}
{{- $text := typeIs "string" .value | ternary .value (toYaml .value) }}
{{- if contains "{{" (toJson .value) }}
  {{- tpl $text .context }}
{{- else }}
  {{- $text }}
{{- end }}
{{- end -}}

{{/*
Several maps as one. The first wins.
*/}}
{{- define "library.merge" -}}
{{- $merged := dict -}}
{{- range .values -}}
{{- $merged = include "library.render" (dict "value" . "context" $.context) | fromYaml | merge $merged -}}
{{- end -}}
{{ toYaml $merged }}
{{- end -}}

{{- define "library.labels" -}}
{{- $own := dict "app.kubernetes.io/instance" .Release.Name "app.kubernetes.io/managed-by" .Release.Service -}}
{{- $_ := set $own "helm.sh/chart" (printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_") -}}
{{ template "library.merge" (dict "values" (list $own (get .Values "commonLabels" | default dict)) "context" .) }}
{{- end -}}

{{- define "library.image" -}}
{{- $registry := coalesce ((.context.Values.global).registry) .image.registry -}}
{{- $version := .image.digest | default .image.tag | default .context.Chart.AppVersion | toString -}}
{{- print $registry "/" .image.repository (hasPrefix "sha256:" $version | ternary "@" ":") $version -}}
{{- end -}}

{{- define "library.preset" -}}
{{- $presets := dict
  "small" (dict "requests" (dict "cpu" "100m" "memory" "128Mi"))
  "large" (dict "requests" (dict "cpu" "1.0" "memory" (printf "%dMi" (mul 4 512))))
-}}
{{- if not (hasKey $presets .) -}}
{{- fail (printf "the presets are %s" (keys $presets | sortAlpha | join ", ")) -}}
{{- end -}}
{{- index $presets . | toYaml -}}
{{- end -}}

{{/*
The password that is given, or else the one in the cluster, or else a new one.
*/}}
{{- define "library.password" -}}
{{- $secret := lookup "v1" "Secret" .context.Release.Namespace (include "library.fullname" .context) -}}
{{- $value := .context.Values -}}
{{- range $key := splitList "." .path -}}
  {{- $value = index $value $key -}}
{{- end -}}
{{- if and $value (kindIs "string" $value) -}}
  {{- $value | b64enc | quote -}}
{{- else -}}
  {{- dig "data" "password" (randAlphaNum 16 | b64enc) $secret | quote -}}
{{- end -}}
{{- end -}}
