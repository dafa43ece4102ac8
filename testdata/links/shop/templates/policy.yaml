apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "shop.fullname" . }}
  namespace: {{ include "shop.namespace" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "shop.selector" . | nindent 6 }}
      component: web
  ingress:
    - ports:
        - port: http
        - port: {{ .Values.metrics.port }}
