apiVersion: v2
name: shop
description: The subject of the suites in tests/. The first word of each job is how it must end.
version: 1.0.0
appVersion: "2.0"
dependencies:
  - {name: db, version: 1.0.0}
  - {name: mail, version: 1.0.0, condition: mail.enabled}
