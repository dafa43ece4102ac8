apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.fullname" . }}
  namespace: {{ include "shop.namespace" . }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "shop.selector" . | nindent 6 }}
      component: web # selects
  template:
    metadata:
      labels:
        {{- include "shop.selector" . | nindent 8 }}
        component: web # labels
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "shop.account" . }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/instance: {{ .Release.Name }}
              component: web # spreads
      containers:
        - name: web
          image: {{ .Values.image }}
          ports:
            - name: http
              containerPort: {{ .Values.port }}
            {{- if .Values.metrics.enabled }}
            - name: metrics
              containerPort: {{ .Values.metrics.port }}
            {{- end }}
          readinessProbe:
            httpGet:
              path: /ready
              port: http
          envFrom:
            - configMapRef:
                name: {{ include "shop.fullname" . }}-env
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef:
                  name: {{ include "shop.secret" . }}
                  key: {{ .Values.passwordKey }}
            - name: DB_HOST
              {{- if .Values.database.enabled }}
              value: {{ include "shop.fullname" . }}-db
              {{- else }}
              value: {{ .Values.database.host | quote }}
              {{- end }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - name: config
              mountPath: /etc/shop/shop.ini
              subPath: shop.ini
            - name: data
              mountPath: /data
      volumes:
        - name: config
          configMap:
            name: {{ include "shop.fullname" . }}-files
        - name: data
          {{- if .Values.persistence.enabled }}
          persistentVolumeClaim:
            claimName: {{ .Values.persistence.existingClaim | default (include "shop.fullname" .) }}
          {{- else }}
          emptyDir: {}
          {{- end }}
