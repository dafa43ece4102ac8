service:
  port: 6379
  host: cache.example.test
