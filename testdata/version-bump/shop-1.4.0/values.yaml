replicas: 1
logLevel: info
