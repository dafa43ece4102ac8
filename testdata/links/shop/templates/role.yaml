{{- if .Values.rbac.create }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "shop.fullname" . }}-reader
  namespace: {{ include "shop.namespace" . }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list]}
{{- end }}
