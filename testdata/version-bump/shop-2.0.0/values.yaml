replicas: 1
logging:
  level: info
