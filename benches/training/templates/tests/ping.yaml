apiVersion: v1
kind: Pod
metadata:
  name: "{{ include "library.fullname" . }}-ping"
  annotations:
    "helm.sh/hook": test
    "helm.sh/hook-delete-policy": before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  containers:
    - name: ping
      image: {{ include "library.image" (dict "image" .Values.web.image "context" $) }}
