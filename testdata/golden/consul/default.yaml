---
# Source: consul/templates/server-disruptionbudget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: demo-consul-server
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: consul
      app.kubernetes.io/instance: "demo"
      app.kubernetes.io/component: server

---
# Source: consul/templates/client-config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-consul-client
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: client
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
data:
  client.json: |
    {
      "client_addr": "0.0.0.0",
      "data_dir": "/consul/data",
      "datacenter": "dc1",
      "disable_update_check": true,
      "domain": "consul",
      "log_level": "info",
      "ports": {
        "grpc": 8502
      },
      "retry_join": [
        "demo-consul-server.apps.svc"
      ]
    }

---
# Source: consul/templates/server-config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: demo-consul-server
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
data:
  server.json: |
    {
      "bootstrap_expect": 3,
      "client_addr": "0.0.0.0",
      "data_dir": "/consul/data",
      "datacenter": "dc1",
      "disable_update_check": true,
      "domain": "consul",
      "log_level": "info",
      "ports": {
        "grpc": 8502
      },
      "retry_join": [
        "demo-consul-server.apps.svc"
      ],
      "server": true,
      "ui_config": {
        "enabled": true
      }
    }

---
# Source: consul/templates/dns-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: demo-consul-dns
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: dns
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  selector:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
  ports:
    - {name: dns-tcp, port: 53, targetPort: dns-tcp}
    - {name: dns-udp, port: 53, targetPort: dns-udp, protocol: UDP}

---
# Source: consul/templates/server-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: demo-consul-server
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  clusterIP: None
  # No server is ready before they have found each other and elected a leader.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
  ports:
    - {name: http, port: 8500, targetPort: http}
    - {name: grpc, port: 8502, targetPort: grpc}
    - {name: rpc, port: 8300, targetPort: rpc}
    - {name: gossip-tcp, port: 8301, targetPort: gossip-tcp}
    - {name: gossip-udp, port: 8301, targetPort: gossip-udp, protocol: UDP}

---
# Source: consul/templates/ui-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: demo-consul-ui
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: ui
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
  ports:
    - {name: http, port: 80, targetPort: http}

---
# Source: consul/templates/client-daemonset.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: demo-consul-client
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: client
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: consul
      app.kubernetes.io/instance: "demo"
      app.kubernetes.io/component: client
  template:
    metadata:
      labels:
        app.kubernetes.io/name: consul
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: client
        app.kubernetes.io/version: "1.21.5"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: consul-1.0.0
      annotations:
        checksum/config: 0c8a2bb5d6d4a1ab6edf9af1d32b7b833f1df7dcee6fa302fcdd6c3dcba4b69b
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 100
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: consul
          image: "hashicorp/consul:1.21.5"
          imagePullPolicy: IfNotPresent
          command: [consul, agent]
          args:
            - -config-dir=/consul/config
            - -node=$(AGENT_NAME)
            - -advertise=$(POD_IP)
          env:
            - name: AGENT_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          readinessProbe:
            # The endpoint answers 200 with an empty string while there is no leader.
            exec:
              command: [sh, -c, 'wget -qO- http://127.0.0.1:8500/v1/status/leader | grep -q :']
            periodSeconds: 5
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 50m
              memory: 100Mi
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
            name: demo-consul-client
        - name: data
          emptyDir: {}

---
# Source: consul/templates/server-statefulset.yaml
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: demo-consul-server
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  replicas: 3
  serviceName: demo-consul-server
  # Started in order, the first server would wait for ever for a quorum.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: consul
      app.kubernetes.io/instance: "demo"
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: consul
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: server
        app.kubernetes.io/version: "1.21.5"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: consul-1.0.0
      annotations:
        checksum/config: c3d4f8f08fd39bfd733462ddaace2c0aa678326d3cae66757bf847416303fef9
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 100
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: consul
                  app.kubernetes.io/instance: "demo"
                  app.kubernetes.io/component: server
      containers:
        - name: consul
          image: "hashicorp/consul:1.21.5"
          imagePullPolicy: IfNotPresent
          command: [consul, agent]
          args:
            - -config-dir=/consul/config
            - -node=$(AGENT_NAME)
            - -advertise=$(POD_IP)
          env:
            - name: AGENT_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          readinessProbe:
            # The endpoint answers 200 with an empty string while there is no leader.
            exec:
              command: [sh, -c, 'wget -qO- http://127.0.0.1:8500/v1/status/leader | grep -q :']
            periodSeconds: 5
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 100m
              memory: 200Mi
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
      volumes:
        - name: config
          configMap:
            name: demo-consul-server
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: "10Gi"
