{{- if .Values.persistence.enabled }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
      {{- with .Values.persistence.storageClass }}
      storageClassName: {{ . }}
      {{- end }}
{{- end }}
