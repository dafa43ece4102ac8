{{- if .Values.database.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "shop.fullname" . }}-db
  namespace: {{ include "shop.namespace" . }}
spec:
  clusterIP: None
  selector:
    {{- include "shop.selector" . | nindent 4 }}
    component: database
  ports:
    - name: sql
      port: 5432
{{- end }}
