# Three servers on one node: they prefer to be apart, and do not require it.
server:
  affinity: |
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                app.kubernetes.io/name: {{ .Chart.Name }}
                app.kubernetes.io/instance: {{ .Release.Name | quote }}
                app.kubernetes.io/component: server
  persistence:
    size: 1Gi

ui:
  service:
    type: NodePort
