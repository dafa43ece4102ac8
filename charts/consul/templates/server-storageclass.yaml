{{- $zone := .Values.server.persistence.zone -}}
{{- if $zone.provisioner }}
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: {{ include "consul.clusterName" . }}
  labels:
    {{- include "consul.labels" (list . "server") | nindent 4 }}
provisioner: {{ quote $zone.provisioner }}
{{- with $zone.parameters }}
parameters:
  {{- toYaml . | nindent 2 }}
{{- end }}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowedTopologies:
  - matchLabelExpressions:
      - key: topology.kubernetes.io/zone
        values: [{{ quote $zone.name }}]
{{- end }}
