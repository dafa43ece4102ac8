apiVersion: v1
kind: Service
metadata: {name: service}
spec:
  selector: {app: web}
  ports:
    - {name: http, port: 80, targetPort: http, appProtocol: http}
    - {name: dns, port: 53, targetPort: 5353, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, clusterIPs: [None], selector: {app: web}}
---
apiVersion: v1
kind: Service
metadata: {name: external}
spec: {type: ExternalName, externalName: db.example.com, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: node-port}
spec:
  type: NodePort
  clusterIP: 10.96.5.5
  ports: [{port: 80, nodePort: 30080}]
  externalIPs: [192.0.2.1]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
---
apiVersion: v1
kind: Service
metadata: {name: balancer}
spec:
  type: LoadBalancer
  ports: [{port: 80}]
  externalTrafficPolicy: Local
  healthCheckNodePort: 30090
  loadBalancerSourceRanges: [192.0.2.0/24]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
---
apiVersion: v1
kind: Endpoints
metadata: {name: endpoints}
subsets:
  - addresses: [{ip: 192.0.2.1}]
    ports: [{name: http, port: 80}, {name: dns, port: 53}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: slice}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1], hints: {forZones: [{name: a}]}}]
ports: [{name: http, port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: ingress, annotations: {kubernetes.io/ingress.class: proxy}}
spec:
  ingressClassName: proxy
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: site}}
  tls: [{hosts: ["*.example.com"], secretName: site}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
          - {path: /a.*, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: ingressclass}
spec:
  controller: example.com/proxy
  parameters: {apiGroup: example.com, kind: Settings, name: proxy, scope: Namespace, namespace: default}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: networkpolicy}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {}, namespaceSelector: {matchLabels: {team: shop}}}]
      ports: [{port: http}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{protocol: UDP, port: 53, endPort: 60}]
