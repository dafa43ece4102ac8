apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ include "shop.fullname" . }}-public
  namespace: {{ include "shop.namespace" . }}
spec:
  parentRefs:
    - name: gateway
  rules:
    - backendRefs:
        - name: {{ include "shop.fullname" . }}
          port: {{ .Values.service.port }}
