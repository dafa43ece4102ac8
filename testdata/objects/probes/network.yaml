# Changes to the seeds of ../network.yaml that no blind mutation would make. A key is a seed's name and
# the steps to one of its fields; each item of its list is a value to try there.
service spec ports:
  - [{name: a, port: 80}, {name: b, port: 81, targetPort: 80}]
  - [{name: a, port: 80}, {name: b, port: 80, protocol: SCTP}]
  - [{port: 80, protocol: tcp}]
  - [{port: 80, appProtocol: kubernetes.io/h2c}]
service metadata annotations: [{service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}, {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: "off"}]
service spec clusterIP: [none, 10.96.0.300, 10.96.9.9]
service spec trafficDistribution: [PreferClose, PreferSameZone, PreferSameNode]
service spec ipFamilies: [[IPv4, IPv4], [ipv4]]
service spec:
  - {type: ExternalName, externalName: a, selector: {a: b}, clusterIP: ""}
  - {type: ExternalName, externalName: a, clusterIP: None}
  - {type: ExternalName, externalName: a, ports: [{port: 80, nodePort: 70000}]}
  - {type: ExternalName, externalName: a, internalTrafficPolicy: Local, sessionAffinity: ClientIP}
  - {type: ExternalName, externalName: a, externalIPs: [192.0.2.1], externalTrafficPolicy: Local}
  - {externalName: "Not valid", ports: [{port: 80}]}
  - {clusterIP: None, ports: [{port: 80, targetPort: 81}]}
  - {clusterIP: None, type: NodePort, ports: [{port: 80}]}
  - {clusterIP: None, ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv6, IPv4], selector: {a: b}}
  - {clusterIP: None, ipFamilies: [IPv6, IPv4]}
  - {clusterIP: None, externalIPs: [192.0.2.1], externalTrafficPolicy: Local}
  - {clusterIPs: [None], ports: [{port: 80}]}
  - {clusterIP: "", clusterIPs: [], ports: [{port: 80, targetPort: "", nodePort: null}]}
  - {ports: [{port: 80, targetPort: 0}], externalTrafficPolicy: "", loadBalancerIP: nowhere}
  - {ports: [{port: 80}], sessionAffinity: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: -1}}}
  - {ports: [{port: 80}], sessionAffinity: ClientIP, sessionAffinityConfig: {}}
  - {ports: [{port: 80}], allocateLoadBalancerNodePorts: false}
  - {ports: [{port: 80}], externalIPs: [192.0.2.1, 192.0.2.1]}
  - {ports: [{name: "1", port: 80}]}
  - {ports: [{port: 80, nodePort: 70000}], type: NodePort}
  - {ports: [{port: 80, nodePort: -1}], type: LoadBalancer}
  - {ports: [{port: 80, nodePort: 30080}], type: LoadBalancer, allocateLoadBalancerNodePorts: false}
  - {ports: [{port: 80}], type: LoadBalancer, loadBalancerIP: nowhere, loadBalancerClass: internal}
  - {ports: [{port: 80}], type: LoadBalancer, loadBalancerSourceRanges: [""]}
  - {ports: [{port: 80}], type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 70000}
  - {ports: [{port: 80}], type: NodePort, externalTrafficPolicy: Local, healthCheckNodePort: 30090}
external spec externalName: [db.example.com., "https://example.com", 192.0.2.1, "."]
node-port spec ports:
  - [{port: 80, nodePort: 29999}]
  - [{port: 80, nodePort: 32767}]
  - [{port: 80, nodePort: 32768}]
  - [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080}]
  - [{name: a, port: 80, nodePort: 30080}, {name: b, port: 80, nodePort: 30080, protocol: UDP}]
node-port spec externalIPs: [[127.0.0.1], [0.0.0.0], ["2001:db8::1"], [224.0.0.1], [192.0.2.0/24]]
balancer spec loadBalancerSourceRanges: [[" 192.0.2.0/24 "], [192.0.2.1], [192.0.2.1/24], [192.0.2.0/33], ["::/0"], [192.0.2.0/024]]
balancer spec ports: [[{port: 10250}], [{port: 80, nodePort: 30090}], [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]]
balancer metadata annotations: [{service.beta.kubernetes.io/load-balancer-source-ranges: a}]
endpoints subsets: [[{addresses: [{ip: 192.0.2.1}]}], [{ports: [{port: 80}]}], [{addresses: [{ip: 192.0.2.1}], ports: [{name: a, port: 1}, {name: a, port: 2}]}]]
slice endpoints 0 addresses: [["2001:db8::1"], [127.0.0.1], [192.0.2.01]]
slice ports: [[{}], [{port: 70000}], [{name: a}, {name: a, protocol: UDP}]]
ingress spec rules 0 host: [192.0.2.1, "*.example.com", "a.*.example.com", "*example.com", example.com., localhost]
ingress spec rules 0 http paths 0 path: [/a//b, /a/./b, /a/.., /a%2Fb, "/a(/|$)(.*)", "/a b", "/*"]
ingress spec tls 0 hosts: [[192.0.2.1], ["*"]]
ingress spec rules: [[{host: example.com}], [{}]]
ingress spec:
  - {tls: [{}], rules: [{host: a}]}
  - {tls: [{hosts: [a]}]}
  - {tls: [{hosts: [null]}], rules: [{host: a}]}
  - {rules: [{host: "*"}]}
  - {rules: [{host: a, http: {}}]}
  - {rules: [{host: a, http: {paths: [{pathType: ImplementationSpecific, backend: &web {service: {name: web, port: {number: 80}}}}]}}]}
  - {rules: [{host: a, http: {paths: [{pathType: Exact, backend: *web}]}}]}
  - {rules: [{host: "*.a", http: {paths: [{pathType: Prefix, path: /, backend: *web}, {pathType: Prefix, path: /, backend: *web}]}}]}
  - {rules: [{http: {paths: [{pathType: ImplementationSpecific, path: "/(", backend: *web}]}}]}
  - {defaultBackend: {}}
  - {defaultBackend: {service: {name: 1a, port: {number: 80}}}}
  - {defaultBackend: {service: {name: a, port: {name: use-annotation}}}}
  - {defaultBackend: {service: {name: a, port: {name: "", number: 80}}}}
  - {defaultBackend: {resource: {apiGroup: "", kind: A, name: a}}}
ingress metadata annotations: [{kubernetes.io/ingress.class: ""}, {kubernetes.io/ingress.class: null}]
networkpolicy spec egress 0 to 0 ipBlock:
  - {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}
  - {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}
  - {cidr: 10.1.2.3/8}
  - {cidr: 0.0.0.0/0, except: [192.0.2.1/32]}
  - {cidr: "::/0", except: ["2001:db8::/32"]}
  - {cidr: "::/0", except: [10.0.0.0/8]}
networkpolicy spec policyTypes: [[Ingress, Ingress], [ingress]]
networkpolicy spec:
  - {}
  - {policyTypes: [Egress], ingress: [{}]}
  - {ingress: [null], egress: [{to: [], ports: [{}]}]}
  - {ingress: [{from: [null]}]}
  - {ingress: [{ports: [{port: "80"}]}]}
  - {ingress: [{ports: [{port: 0}]}]}
  - {ingress: [{ports: [{port: 80, endPort: 80}]}]}
  - {ingress: [{from: [{ipBlock: {cidr: "::ffff:10.0.0.0/104", except: [10.1.0.0/16]}}]}]}
