apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: {{ .Release.Name }}
    stringData:
      password: {{ randAlphaNum 24 | quote }}
  - apiVersion: example.test/v1
    kind: Coupon
    metadata:
      name: {{ .Release.Name }}-welcome
    code: {{ randAlpha 8 | upper | quote }}
