{{- $persistence := .Values.persistence -}}
{{- if and .Values.migration.enabled (ne $persistence.type "dynamic") }}
apiVersion: v1
kind: PersistentVolume
metadata:
  name: {{ include "catalog.clusterName" . }}-migration
  labels:
    {{- include "catalog.labels" (list . "migration") | nindent 4 }}
  annotations:
    # After the claim: the last upgrade's volume can be replaced only once its claim has been.
    {{- include "catalog.migrationHook" -10 | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  capacity:
    storage: {{ quote $persistence.size }}
  persistentVolumeReclaimPolicy: Retain
  storageClassName: {{ include "catalog.storageClass" . }}
  claimRef:
    namespace: {{ quote .Release.Namespace }}
    name: {{ include "catalog.fullname" . }}-migration
  {{- $requirements := list }}
  {{- if eq $persistence.type "nfs" }}
  nfs:
    server: {{ quote $persistence.nfs.server }}
    path: {{ quote $persistence.nfs.path }}
  {{- else }}
  hostPath:
    path: {{ quote $persistence.hostPath.path }}
    type: Directory
  {{- $requirements = append $requirements (dict "key" "kubernetes.io/hostname" "operator" "In" "values" (list $persistence.hostPath.node)) }}
  {{- end }}
  {{- with $persistence.zone.name }}
  {{- $requirements = append $requirements (dict "key" "topology.kubernetes.io/zone" "operator" "In" "values" (list .)) }}
  {{- end }}
  {{- with $requirements }}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            {{- toYaml . | nindent 12 }}
  {{- end }}
{{- end }}
