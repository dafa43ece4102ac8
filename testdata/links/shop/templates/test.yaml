apiVersion: v1
kind: Pod
metadata:
  name: {{ include "shop.fullname" . }}-test
  namespace: {{ include "shop.namespace" . }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  containers:
    - name: fetch
      image: registry.example.com/wget:1
      args: ['{{ include "shop.fullname" . }}:{{ .Values.service.port }}']
