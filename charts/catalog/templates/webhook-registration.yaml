{{- /* The Secret and both configurations share a file because they must share one authority. */ -}}
{{- $certificate := .Values.webhook.certificate -}}
{{- $name := printf "%s-webhook" (include "catalog.fullname" .) -}}
{{- $caBundle := b64enc $certificate.caBundle -}}

{{- if not $certificate.existingSecret }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
{{- if not (hasKey $data "ca.crt") }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $authority := genCA (printf "%s-ca" $name) (int $certificate.days) }}
{{- $serving := genSignedCert $name nil (list $host) (int $certificate.days) $authority }}
{{- $data = dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $serving.Cert) "tls.key" (b64enc $serving.Key) }}
{{- end }}
{{- $caBundle = get $data "ca.crt" }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "catalog.labels" (list . "webhook") | nindent 4 }}
type: kubernetes.io/tls
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}

{{- range $action := list "mutating" "validating" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ title $action }}WebhookConfiguration
metadata:
  name: {{ include "catalog.clusterName" $ }}
  labels:
    {{- include "catalog.labels" (list $ "webhook") | nindent 4 }}
  {{- with $.Values.webhook.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
  {{- range $plural, $_ := include "catalog.kinds" $ | fromYaml }}
  - name: {{ $action }}.{{ $plural }}.servicecatalog.k8s.io
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: {{ $.Values.webhook.failurePolicy }}
    clientConfig:
      {{- with $caBundle }}
      caBundle: {{ quote . }}
      {{- end }}
      service:
        name: {{ $name }}
        namespace: {{ quote $.Release.Namespace }}
        path: /{{ $action }}-{{ $plural }}
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [{{ $plural }}]
  {{- end }}
{{- end }}
