{{- if and .Values.persistence.enabled (not .Values.persistence.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "shop.fullname" . }}
  namespace: {{ include "shop.namespace" . }}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
{{- end }}
