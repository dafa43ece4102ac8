{{- $client := .Values.client -}}
{{- if $client.enabled }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ include "consul.fullname" . }}-client
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "client") | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "consul.selectorLabels" (list . "client") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "consul.labels" (list . "client") | nindent 8 }}
      annotations:
        {{- $checksum := dict "checksum/config" (include "consul.clientConfig" . | sha256sum) }}
        {{- merge $checksum ($client.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "consul.podSettings" (list . $client) | nindent 6 }}
      {{- with $client.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: consul
          {{- include "consul.agent" (list . "spec.nodeName") | nindent 10 }}
          {{- include "consul.containerSettings" $client | nindent 10 }}
          ports:
            - {name: http, containerPort: 8500, hostPort: 8500}
            - {name: grpc, containerPort: 8502, hostPort: 8502}
            - {name: gossip-tcp, containerPort: 8301}
            - {name: gossip-udp, containerPort: 8301, protocol: UDP}
          volumeMounts:
            - name: config
              mountPath: /consul/config
              readOnly: true
            - name: data
              mountPath: /consul/data
      volumes:
        - name: config
          configMap:
            name: {{ include "consul.fullname" . }}-client
        - name: data
          emptyDir: {}
{{- end }}
