{{- $zone := .Values.persistence.zone -}}
{{- if and .Values.migration.enabled $zone.provisioner }}
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: {{ include "catalog.clusterName" . }}
  labels:
    {{- include "catalog.labels" (list . "migration") | nindent 4 }}
  annotations:
    {{- include "catalog.migrationHook" -30 | nindent 4 }}
provisioner: {{ quote $zone.provisioner }}
{{- with $zone.parameters }}
parameters:
  {{- toYaml . | nindent 2 }}
{{- end }}
volumeBindingMode: WaitForFirstConsumer
allowedTopologies:
  - matchLabelExpressions:
      - key: topology.kubernetes.io/zone
        values: [{{ quote $zone.name }}]
{{- end }}
