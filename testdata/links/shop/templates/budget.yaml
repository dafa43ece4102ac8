apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "shop.fullname" . }}
  namespace: {{ include "shop.namespace" . }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "shop.selector" . | nindent 6 }}
      component: web
