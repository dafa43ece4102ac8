image: example.test/shop:1.0
replicas: 2
user: 1000
public: false
