{{- $persistence := .Values.server.persistence -}}
{{- if ne $persistence.type "dynamic" }}
{{- range $ordinal := until (int .Values.server.replicas) }}
{{- $pod := printf "%s-server-%d" (include "consul.fullname" $) $ordinal }}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: {{ include "consul.clusterName" $ }}-server-{{ $ordinal }}
  labels:
    {{- include "consul.labels" (list $ "server") | nindent 4 }}
  annotations:
    # The StatefulSet's claims outlive the release, and so must their volumes.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  capacity:
    storage: {{ quote $persistence.size }}
  persistentVolumeReclaimPolicy: Retain
  storageClassName: {{ include "consul.storageClass" $ }}
  claimRef:
    namespace: {{ quote $.Release.Namespace }}
    name: data-{{ $pod }}
  {{- $requirements := list }}
  {{- if eq $persistence.type "nfs" }}
  nfs:
    server: {{ quote $persistence.nfs.server }}
    path: {{ quote $persistence.nfs.path }}
  {{- else }}
  hostPath:
    path: {{ printf "%s/%s" $persistence.hostPath.path $pod | clean | quote }}
    type: DirectoryOrCreate
  {{- $node := index $persistence.hostPath.nodes (mod $ordinal (len $persistence.hostPath.nodes)) }}
  {{- $requirements = append $requirements (dict "key" "kubernetes.io/hostname" "operator" "In" "values" (list $node)) }}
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
{{- end }}
