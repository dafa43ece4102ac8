{{- $migration := .Values.migration -}}
{{- $fullname := include "catalog.fullname" . -}}
{{- if $migration.enabled }}
{{- range $action, $hook := dict "backup" "pre-upgrade" "restore" "post-upgrade" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $fullname }}-{{ $action }}
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- include "catalog.labels" (list $ "migration") | nindent 4 }}
  annotations:
    helm.sh/hook: {{ $hook }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: {{ int $migration.deadlineSeconds }}
  template:
    metadata:
      labels:
        {{- include "catalog.labels" (list $ "migration") | nindent 8 }}
      {{- with $migration.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $fullname }}-migration
      {{- include "catalog.podSettings" (list $ $migration) | nindent 6 }}
      {{- with $.Values.persistence.zone.name }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values: [{{ quote . }}]
      {{- end }}
      containers:
        - name: {{ $action }}
          {{- include "catalog.containerSettings" (list $ $migration) | nindent 10 }}
          args:
            - migration
            - --action={{ $action }}
            - --storage-path=/data
            - --service-catalog-namespace={{ $.Release.Namespace }}
            - --controller-manager-deployment={{ $fullname }}-controller-manager
            - --apiserver-deployment={{ $fullname }}-apiserver
            - --webhook-service-name={{ $fullname }}-webhook
            - --webhook-service-port=443
            - --pvc-name={{ $fullname }}-migration
          volumeMounts:
            - name: backup
              mountPath: /data
      volumes:
        - name: backup
          persistentVolumeClaim:
            claimName: {{ $fullname }}-migration
{{- end }}
{{- end }}
