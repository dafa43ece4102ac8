apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: shop
      component: web
  template:
    metadata:
      labels:
        app: shop
        component: web
    spec:
      containers:
        - name: shop
          image: example.com/shop:{{ .Chart.Version }}
          env:
            - name: LOG_LEVEL
              value: {{ .Values.logging.level }}
