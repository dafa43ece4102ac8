{{- $server := .Values.server -}}
{{- $persistence := $server.persistence -}}
{{- $name := printf "%s-server" (include "consul.fullname" .) -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "server") | nindent 4 }}
spec:
  replicas: {{ int $server.replicas }}
  serviceName: {{ $name }}
  # Started in order, the first server would wait for ever for a quorum.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "consul.selectorLabels" (list . "server") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "consul.labels" (list . "server") | nindent 8 }}
      annotations:
        {{- $checksum := dict "checksum/config" (include "consul.serverConfig" . | sha256sum) }}
        {{- merge $checksum ($server.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "consul.podSettings" (list . $server) | nindent 6 }}
      {{- with $server.affinity }}
      affinity:
        {{- $template := ternary . (toYaml .) (kindIs "string" .) }}
{{ tpl $template $ | trimSuffix "\n" | indent 8 }}
      {{- end }}
      {{- if or $server.nodeSelector $persistence.zone.name }}
      nodeSelector:
        {{- with $persistence.zone.name }}
        topology.kubernetes.io/zone: {{ quote . }}
        {{- end }}
        {{- range $label, $value := $server.nodeSelector }}
        {{- if not (and $persistence.zone.name (eq $label "topology.kubernetes.io/zone")) }}
        {{ quote $label }}: {{ quote $value }}
        {{- end }}
        {{- end }}
      {{- end }}
      {{- if eq $persistence.type "hostPath" }}
      initContainers:
        # fsGroup does not apply to a hostPath volume, which belongs to root.
        - name: own-data
          {{- include "consul.image" . | nindent 10 }}
          command: [chown, "100:1000", /consul/data]
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
              add: [CHOWN]
          volumeMounts:
            - name: data
              mountPath: /consul/data
      {{- end }}
      containers:
        - name: consul
          {{- include "consul.agent" (list . "metadata.name") | nindent 10 }}
          {{- include "consul.containerSettings" $server | nindent 10 }}
          ports:
            - {name: http, containerPort: 8500}
            - {name: grpc, containerPort: 8502}
            - {name: rpc, containerPort: 8300}
            - {name: gossip-tcp, containerPort: 8301}
            - {name: gossip-udp, containerPort: 8301, protocol: UDP}
            - {name: dns-tcp, containerPort: 8600}
            - {name: dns-udp, containerPort: 8600, protocol: UDP}
          volumeMounts:
            - name: config
              mountPath: /consul/config
              readOnly: true
            - name: data
              mountPath: /consul/data
              {{- if eq $persistence.type "nfs" }}
              subPathExpr: $(AGENT_NAME)
              {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ $name }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: {{ quote $persistence.size }}
        {{- with include "consul.storageClass" . }}
        storageClassName: {{ . }}
        {{- end }}
