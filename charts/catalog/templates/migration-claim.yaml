{{- if .Values.migration.enabled }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "catalog.fullname" . }}-migration
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "catalog.labels" (list . "migration") | nindent 4 }}
  annotations:
    {{- include "catalog.migrationHook" -20 | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: {{ quote .Values.persistence.size }}
  {{- with include "catalog.storageClass" . }}
  storageClassName: {{ . }}
  {{- end }}
  {{- if ne .Values.persistence.type "dynamic" }}
  volumeName: {{ include "catalog.clusterName" . }}-migration
  {{- end }}
{{- end }}
