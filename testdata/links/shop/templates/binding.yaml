{{- if .Values.rbac.create }}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "shop.fullname" . }}-binding
  namespace: {{ include "shop.namespace" . }} # own
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "shop.fullname" . }}-reader
subjects:
  - kind: ServiceAccount
    name: {{ include "shop.account" . }}
    namespace: {{ include "shop.namespace" . }} # subject
{{- end }}
