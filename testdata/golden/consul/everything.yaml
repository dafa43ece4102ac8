---
# Source: consul/templates/server-disruptionbudget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mesh-server
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  maxUnavailable: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: consul
      app.kubernetes.io/instance: "demo"
      app.kubernetes.io/component: server

---
# Source: consul/templates/sync-rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mesh-sync
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: sync
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
---
# Source: consul/templates/client-config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: mesh-client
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
      "datacenter": "01",
      "disable_update_check": true,
      "domain": "consul",
      "leave_on_terminate": false,
      "log_level": "info",
      "ports": {
        "grpc": 8502
      },
      "retry_join": [
        "mesh-server.apps.svc"
      ]
    }

---
# Source: consul/templates/server-config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: mesh-server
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
      "bootstrap_expect": 5,
      "client_addr": "0.0.0.0",
      "data_dir": "/consul/data",
      "datacenter": "01",
      "disable_update_check": true,
      "domain": "consul",
      "log_level": "info",
      "performance": {
        "raft_multiplier": 1
      },
      "ports": {
        "grpc": 8503
      },
      "retry_join": [
        "mesh-server.apps.svc"
      ],
      "server": true,
      "ui_config": {
        "enabled": true
      }
    }

---
# Source: consul/templates/sync-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: apps-mesh-sync
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: sync
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
rules:
  - apiGroups: [""]
    resources: [services, nodes]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch]
---
# Source: consul/templates/sync-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: apps-mesh-sync
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: sync
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: apps-mesh-sync
subjects:
  - kind: ServiceAccount
    name: mesh-sync
    namespace: "apps"
---
# Source: consul/templates/sync-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mesh-sync
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: sync
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
rules:
  - apiGroups: [""]
    resources: [services]
    verbs: [create, update, patch, delete]
---
# Source: consul/templates/sync-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mesh-sync
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: sync
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mesh-sync
subjects:
  - kind: ServiceAccount
    name: mesh-sync
    namespace: "apps"

---
# Source: consul/templates/dns-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: mesh-dns
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: dns
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  clusterIP: "10.96.0.53"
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
  name: mesh-server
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
  name: mesh-ui
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: ui
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
  annotations:
    example.com/owner: platform
spec:
  type: LoadBalancer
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
  name: mesh-client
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
        checksum/config: 596bbe3bf6c7cee645457ff440afe5796409f8fe86254df70547777f9c748911
        example.com/owner: platform
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 100
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
        - name: "registry"
      tolerations:
        - effect: NoSchedule
          key: dedicated
          value: infra
      nodeSelector:
        example.com/pool: "1"
      containers:
        - name: consul
          image: "registry.example.com/consul:1.20"
          imagePullPolicy: Always
          command: [consul, agent]
          args:
            - -config-dir=/consul/config
            - -node=$(AGENT_NAME)
            - -advertise=$(POD_IP)
            - -encrypt=$(GOSSIP_KEY)
          env:
            - name: AGENT_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: GOSSIP_KEY
              valueFrom:
                secretKeyRef:
                  name: "gossip"
                  key: "key"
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
            name: mesh-client
        - name: data
          emptyDir: {}

---
# Source: consul/templates/sync-deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mesh-sync
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: sync
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  replicas: 1
  # Two copies would undo each other's registrations.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: consul
      app.kubernetes.io/instance: "demo"
      app.kubernetes.io/component: sync
  template:
    metadata:
      labels:
        app.kubernetes.io/name: consul
        app.kubernetes.io/instance: "demo"
        app.kubernetes.io/component: sync
        app.kubernetes.io/version: "1.21.5"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: consul-1.0.0
      annotations:
        example.com/owner: platform
    spec:
      serviceAccountName: mesh-sync
      securityContext:
        runAsNonRoot: true
        runAsUser: 100
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
        - name: "registry"
      tolerations:
        - effect: NoSchedule
          key: dedicated
          value: infra
      nodeSelector:
        example.com/pool: "1"
      containers:
        - name: sync
          image: "hashicorp/consul-k8s-control-plane:1.8.3"
          imagePullPolicy: IfNotPresent
          command: [consul-k8s-control-plane, sync-catalog]
          args:
            - -addresses=mesh-server.apps.svc
            - -http-port=8500
            - -grpc-port=8502
            - -log-level=info
            - -consul-domain=consul
            - -to-consul=true
            - -to-k8s=true
            - -k8s-write-namespace=apps
            - -allow-k8s-namespace=*
            - -deny-k8s-namespace=kube-system
            - -deny-k8s-namespace=kube-public
          ports:
            - {name: health, containerPort: 8080}
          readinessProbe:
            httpGet:
              path: /health/ready
              port: health
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 50m
              memory: 50Mi

---
# Source: consul/templates/server-statefulset.yaml
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mesh-server
  namespace: "apps"
  labels:
    app.kubernetes.io/name: consul
    app.kubernetes.io/instance: "demo"
    app.kubernetes.io/component: server
    app.kubernetes.io/version: "1.21.5"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: consul-1.0.0
spec:
  replicas: 5
  serviceName: mesh-server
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
        checksum/config: d8e79c98fdcc27157918b57a909cf603cffde617bb780d8a144dac779f455e75
        example.com/owner: platform
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 100
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
        - name: "registry"
      priorityClassName: "system-cluster-critical"
      tolerations:
        - effect: NoSchedule
          key: dedicated
          value: infra
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: consul
                  app.kubernetes.io/instance: "demo"
                  app.kubernetes.io/component: server
      nodeSelector:
        "example.com/pool": "1"
      containers:
        - name: consul
          image: "registry.example.com/consul:1.20"
          imagePullPolicy: Always
          command: [consul, agent]
          args:
            - -config-dir=/consul/config
            - -node=$(AGENT_NAME)
            - -advertise=$(POD_IP)
            - -encrypt=$(GOSSIP_KEY)
          env:
            - name: AGENT_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: GOSSIP_KEY
              valueFrom:
                secretKeyRef:
                  name: "gossip"
                  key: "key"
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
            limits:
              memory: 1Gi
            requests:
              cpu: 250m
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
            name: mesh-server
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: "10Gi"
