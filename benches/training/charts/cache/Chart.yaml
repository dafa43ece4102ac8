apiVersion: v1
name: cache
version: 1.2.3
