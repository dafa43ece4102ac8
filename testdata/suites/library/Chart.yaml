apiVersion: v2
name: library
type: library
version: 1.0.0
