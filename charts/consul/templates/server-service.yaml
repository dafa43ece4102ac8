apiVersion: v1
kind: Service
metadata:
  name: {{ include "consul.fullname" . }}-server
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "consul.labels" (list . "server") | nindent 4 }}
spec:
  clusterIP: None
  # No server is ready before they have found each other and elected a leader.
  publishNotReadyAddresses: true
  selector:
    {{- include "consul.selectorLabels" (list . "server") | nindent 4 }}
  ports:
    - {name: http, port: 8500, targetPort: http}
    - {name: grpc, port: 8502, targetPort: grpc}
    - {name: rpc, port: 8300, targetPort: rpc}
    - {name: gossip-tcp, port: 8301, targetPort: gossip-tcp}
    - {name: gossip-udp, port: 8301, targetPort: gossip-udp, protocol: UDP}
