apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-migration
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  containers:
    - {name: migration, image: {{ quote .Values.image }}, args: [migrate]}
