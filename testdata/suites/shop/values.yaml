replicas: 2
hosts: [a.example.test, b.example.test]
mail:
  enabled: false
