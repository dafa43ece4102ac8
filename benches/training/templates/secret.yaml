apiVersion: v1
kind: Secret
metadata:
  name: {{ include "library.fullname" . }}
type: Opaque
data:
  user: {{ .Values.auth.user | b64enc }}
  password: {{ include "library.password" (dict "path" "auth.password" "context" $) }}
  {{- if .Values.tls.generate }}
  {{- $certificate := genSignedCert "shop" nil (list "shop") 365 (genCA "shop-ca" 365) }}
  tls.crt: {{ $certificate.Cert | b64enc }}
  htpasswd: {{ htpasswd .Values.auth.user "example" | b64enc }}
  {{- end }}
