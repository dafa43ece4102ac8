apiVersion: v2
name: library
type: library
version: 1.4.0
