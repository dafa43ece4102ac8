# The object that the expressions of expressions.tsv are about.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: default
  labels: {app: web, tier: "", line: "0", app.kubernetes.io/version: 1.4.2}
  annotations: {count: "12", owner: Ann Lee, pattern: "a(", when: "2026-03-01T10:20:30+02:00"}
spec:
  replicas: 3
  paused: false
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: false
      automountServiceAccountToken: false
      containers:
        - name: main
          image: registry.example.com:5000/shop/web:1.4.2
          args: [b, a, b]
          ports: [{containerPort: 8080, name: http}, {containerPort: 443}]
          readinessProbe: {httpGet: {port: http}}
          resources: {requests: {cpu: 0.5, memory: 1024Mi}, limits: {cpu: 2000m, memory: 1.5Gi}}
        - name: side
          image: busybox
