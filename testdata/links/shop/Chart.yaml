apiVersion: v2
name: shop
version: 0.1.0
appVersion: "2.4.1"
