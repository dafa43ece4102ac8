{{- $manager := .Values.controllerManager -}}
{{- $name := printf "%s-controller-manager" (include "catalog.fullname" .) -}}
{{- $elects := gt (int $manager.replicas) 1 -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "catalog.labels" (list . "controller-manager") | nindent 4 }}
spec:
  replicas: {{ int $manager.replicas }}
  {{- if not $elects }}
  # With no election, the old and the new pod must not run together.
  strategy:
    type: Recreate
  {{- end }}
  selector:
    matchLabels:
      {{- include "catalog.selectorLabels" (list . "controller-manager") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "catalog.labels" (list . "controller-manager") | nindent 8 }}
      {{- $annotations := dict }}
      {{- if $manager.prometheusScrape }}
      {{- $annotations = dict "prometheus.io/scrape" "true" "prometheus.io/scheme" "https" "prometheus.io/port" "8444" }}
      {{- end }}
      {{- with mergeOverwrite $annotations ($manager.podAnnotations | default dict) }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "catalog.podSettings" (list . $manager) | nindent 6 }}
      containers:
        - name: controller-manager
          {{- include "catalog.containerSettings" (list . $manager) | nindent 10 }}
          args:
            - controller-manager
            - --secure-port=8444
            - --cluster-id-configmap-namespace={{ .Release.Namespace }}
            - --resync-interval={{ $manager.resyncInterval }}
            - --broker-relist-interval={{ $manager.brokerRelistInterval }}
            - --leader-elect={{ $elects }}
            - --leader-election-namespace={{ .Release.Namespace }}
            - --leader-elect-resource-lock=configmaps
            {{- include "catalog.sharedFlags" . | nindent 12 }}
          ports:
            - {name: https, containerPort: 8444}
          readinessProbe:
            httpGet: {path: /healthz/ready, port: https, scheme: HTTPS}
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            initialDelaySeconds: 30
          volumeMounts:
            # It writes its own serving certificate here.
            - name: run
              mountPath: /var/run
      volumes:
        - name: run
          emptyDir: {}
