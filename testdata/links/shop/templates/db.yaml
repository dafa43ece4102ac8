{{- if .Values.database.enabled }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "shop.fullname" . }}-db
  namespace: {{ include "shop.namespace" . }}
spec:
  serviceName: {{ include "shop.fullname" . }}-db
  selector:
    matchLabels:
      {{- include "shop.selector" . | nindent 6 }}
      component: database
  template:
    metadata:
      labels:
        {{- include "shop.selector" . | nindent 8 }}
        component: database
    spec:
      containers:
        - name: db
          image: registry.example.com/db:16
          ports:
            - name: sql
              containerPort: 5432
          livenessProbe:
            tcpSocket:
              port: 5432 # probe
{{- end }}
