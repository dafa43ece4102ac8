# Changes that no blind mutation would make. A key is a seed's name and the steps to one of its
# fields; each item of its list is a value to try there.
deployment metadata:
  - {generateName: web-}
  - {generateName: Web-}
  - {generateName: web.}
  - {name: web, generateName: "a b"}
  - {name: web, annotations: {Example.COM/Note: a}}
  - {name: web, annotations: {a/b/c: a}}
  - {name: web, labels: {Example.COM/note: a}}
  - {name: web, labels: {/a: a}}
  - {name: web, labels: {a: "1.2.3+build"}}
  - {name: web, finalizers: [orphan, foregroundDeletion]}
  - {name: web, creationTimestamp: null}
  - {name: web, creationTimestamp: "2026-01-31"}
  - {name: web, creationTimestamp: "2026-01-31T12:00:00+01:00"}
  - {name: web, creationTimestamp: "2026-01-31 12:00:00Z"}
  - {name: web, creationTimestamp: "2026-02-31T12:00:00Z"}
  - {name: web, creationTimestamp: "2026-01-31T12:00:00+0100"}
  - {name: web, ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: "1", controller: true}, {apiVersion: v1, kind: A, name: b, uid: "2", controller: true}]}
deployment status: [{}, {replicas: -1}, {replicas: a}, {unknown: 1}]
deployment spec strategy:
  - {type: Recreate}
  - {type: Recreate, rollingUpdate: {}}
  - {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0%}}
  - {rollingUpdate: {maxSurge: 200%, maxUnavailable: 100%}}
  - {rollingUpdate: {maxUnavailable: 101%}}
  - {rollingUpdate: {maxUnavailable: 2.5%}}
  - {rollingUpdate: {maxUnavailable: "-5%"}}
  - {rollingUpdate: {maxUnavailable: true}}
deployment spec minReadySeconds: [599, 600]
deployment spec selector:
  - {matchExpressions: [{key: app, operator: In, values: [web, db]}]}
  - {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}
  - {matchExpressions: [{key: tier, operator: DoesNotExist}]}
  - {matchExpressions: [{key: app, operator: Gt, values: ["1"]}]}
  - {matchLabels: {}, matchExpressions: []}
deployment spec template spec topologySpreadConstraints:
  - [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [app]}]
  - [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [pod-template-hash]}]
  - [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}, {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
deployment spec template spec affinity podAffinity requiredDuringSchedulingIgnoredDuringExecution:
  - [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [app]}]
  - [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}, mismatchLabelKeys: [app]}]
  - [{topologyKey: zone, labelSelector: {}, matchLabelKeys: [app], mismatchLabelKeys: [app]}]
deployment spec template spec volumes:
  - [{name: a, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
  - [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}, {secret: {name: a, items: [{key: a, path: a}]}}]}}]
  - [{name: a, projected: {sources: [{configMap: {name: a, items: [{key: a, path: a}]}}, {secret: {name: a, items: [{key: a, path: a}]}}]}}]
  - [{name: a, configMap: {name: a, defaultMode: 755}}]
  - [{name: a, configMap: {name: a, items: [{key: a, path: ..a}]}}]
  - [{name: a, configMap: {name: a, items: [{key: a, path: a..b/c}]}}]
  - [{name: a, emptyDir: null, configMap: {name: a}}]
  - [{name: a, image: {reference: "tools:1"}}]
  - [{name: a, image: {reference: "tools:1"}, emptyDir: {}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {creationTimestamp: null}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}]
deployment spec template spec containers 0 resources:
  - {limits: {cpu: "1e3"}}
  - {limits: {cpu: 1E}}
  - {limits: {cpu: 1e}}
  - {limits: {cpu: "+1"}}
  - {limits: {cpu: "."}}
  - {limits: {cpu: "-"}}
  - {limits: {cpu: "5."}}
  - {limits: {cpu: 1.5.1}}
  - {limits: {cpu: m}}
  - {limits: {cpu: 1mi}}
  - {limits: {cpu: 1Ki1}}
  - {limits: {cpu: "1e1.5"}}
  - {limits: {cpu: "1e-3"}}
  - {limits: {cpu: "1,5"}}
  - {limits: {cpu: " "}}
  - {limits: {cpu: "1\n"}}
  - {limits: {cpu: true}}
  - {limits: {cpu: 100u, memory: 100m}}
  - {limits: {memory: 1Gi}, requests: {memory: 1024Mi}}
  - {limits: {memory: 1G}, requests: {memory: 1Gi}}
  - {limits: {cpu: 0.0001}, requests: {cpu: 0.0002}}
  - {limits: {storage: 1Gi}}
  - {limits: {ephemeral-storage: 1Gi}}
  - {limits: {hugepages-2Mi: 2Mi}}
  - {limits: {hugepages-2Mi: 3Mi, cpu: 1}}
  - {limits: {hugepages-big: 2Mi, cpu: 1}}
  - {limits: {example.com/gpu: 0.5}}
  - {limits: {example.com/gpu: 2}, requests: {example.com/gpu: 1}}
  - {requests: {kubernetes.io/thing: 1}}
  - {limits: {requests.example.com/gpu: 1}}
  - {requests: {cpu: null}, limits: {memory: null}}
env spec containers 0 env 1 valueFrom fieldRef fieldPath:
  [metadata.labels, metadata.annotations, "metadata.annotations['A.b/c']", "metadata.labels['a b']", "metadata.name['a']", "metadata.labels[\"a\"]",
   metadata.uid, spec.host, spec.nodeName, spec.restartPolicy, spec.schedulerName, status.phase, status.hostIPs, status.podIPs]
env spec containers 0 env 2 valueFrom resourceFieldRef:
  - {resource: limits.cpu, divisor: 1m}
  - {resource: limits.cpu, divisor: 1000m}
  - {resource: limits.cpu, divisor: 1Mi}
  - {resource: requests.memory, divisor: 1024Ki}
  - {resource: requests.memory, divisor: 1048576}
  - {resource: requests.memory, divisor: 1m}
  - {resource: limits.hugepages-2Mi}
  - {resource: limits.example.com/gpu}
env spec containers 0 env 0 name: [A=B, é, "A B", ".", "..a"]
files spec volumes 2 downwardAPI items 0 fieldRef fieldPath: [spec.nodeName, status.podIP, "metadata.labels['a']", metadata.uid]
probes spec containers 0 livenessProbe httpGet port: [a--b, a-b, abcdefghijklmnop, 1a, 1-2, "80"]
probes spec containers 0 lifecycle preStop sleep seconds: [30, 31]
probes spec terminationGracePeriodSeconds: [4, 5]
container spec containers 0 ports:
  - [{containerPort: 80}, {containerPort: 80}]
  - [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80, protocol: UDP}]
  - [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80, hostIP: 192.0.2.1}]
  - [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80}]
daemonset spec template spec containers:
  - [{name: a, image: a, ports: [{containerPort: 80}]}, {name: b, image: a, ports: [{containerPort: 80}]}]
  - [{name: a, image: a, ports: [{name: p, containerPort: 80}]}, {name: b, image: a, ports: [{name: p, containerPort: 81}]}]
daemonset spec updateStrategy:
  - {rollingUpdate: {maxSurge: 1}}
  - {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  - {rollingUpdate: {maxSurge: 101%, maxUnavailable: 0}}
  - {type: OnDelete, rollingUpdate: {maxUnavailable: 0}}
security spec containers 0 securityContext capabilities add: [[CAP_SYS_ADMIN], [SYS_ADMIN]]
security spec securityContext sysctls 0 name: [net/ipv4/ip_forward, net.ipv4.conf.eth0/1.rp_filter, kernel.shm_rmid_forced, net..a, _a]
mounts spec containers 0 volumeMounts:
  - [{name: scratch, mountPath: /a}, {name: scratch, mountPath: /a/}]
  - [{name: scratch, mountPath: "c:/a"}]
  - [{name: scratch, mountPath: /a, subPath: a/../b}]
  - [{name: scratch, mountPath: /dev/disk}]
  - [{name: disk, mountPath: /a}]
  - [{name: scratch, mountPath: /a, mountPropagation: Bidirectional}]
network spec dnsConfig searches: [["."], [example.com.], [_tcp.example.com], [a_b.example.com], [a_.example.com], [a..b]]
network spec dnsConfig nameservers: [[192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4], ["2001:db8::1"], [010.0.0.1], ["::ffff:192.0.2.1"], ["fe80::1%eth0"]]
statefulset metadata name: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]
statefulset spec template spec volumes: [[{name: data, emptyDir: {}}], [{name: data, configMap: {}}]]
statefulset spec volumeClaimTemplates 0 apiVersion: [v1]
statefulset spec volumeClaimTemplates 0 spec dataSource: [{kind: Seed, name: a}, {apiGroup: example.com, kind: Seed, name: a}]
job spec selector: [{matchLabels: {job-name: job}}, {matchLabels: {app: web}}, {matchExpressions: [{key: controller-uid, operator: Exists}]}]
job spec template metadata labels: [{job-name: job}, {job-name: other}, {controller-uid: a}, {batch.kubernetes.io/job-name: other}]
indexed spec successPolicy rules 0 succeededIndexes: ["0-4", "0-5", "2,1", "1-1", "0,0", "0-1-2"]
cronjob metadata name: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]
cronjob spec schedule:
  ["@daily", "@reboot", "@Daily", "@every 1h30m", "@every 1d", "@every", "@every -5s", " @daily", "* * * *", "? * ? * *", "*/0 * * * *",
   "5/10 * * * *", "5-1 * * * *", "1,,2 * * * *", "1-2-3 * * * *", "*-5 * * * *", "*/5/2 * * * *", "0 24 * * *", "0 0 0 * *", "0 0 31 2 *",
   "0 0 L * *", "0 0 * 13 *", "0 0 * * MON-FRI", "0 0 * * 1#2", "0 0 * * sunday", "*/100 * * * *", "+5 * * * *", " 0  0 * * * ", "H * * * *", "TZ=UTC 0 0 * * *"]
cronjob spec timeZone: [UTC, utc, Etc/UTC, Local, GMT, EST, CET, America/New_York, europe/paris, US/Pacific, Etc/GMT+5, "+01:00", PST, Asia/Kolkata]
autoscaler spec scaleTargetRef: [{kind: ReplicationController, name: a}, {apiVersion: v1, kind: Deployment, name: a}, {apiVersion: apps/, kind: A, name: a}]
autoscaler spec behavior scaleDown stabilizationWindowSeconds: [3600, 3601]
autoscaler spec behavior scaleDown policies 0 periodSeconds: [1800, 1801]
service spec ports:
  - [{name: a, port: 80}, {name: b, port: 81, targetPort: 80}]
  - [{name: a, port: 80}, {name: b, port: 80, protocol: SCTP}]
  - [{port: 80, protocol: tcp}]
  - [{port: 80, appProtocol: kubernetes.io/h2c}]
service metadata annotations: [{service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}, {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: "off"}]
service spec clusterIP: [none, 10.96.0.300, 10.96.9.9]
service spec trafficDistribution: [PreferClose, PreferSameZone, PreferSameNode]
service spec ipFamilies: [[IPv4, IPv4], [ipv4]]
node-port spec ports:
  - [{port: 80, nodePort: 29999}]
  - [{port: 80, nodePort: 32767}]
  - [{port: 80, nodePort: 32768}]
  - [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080}]
  - [{name: a, port: 80, nodePort: 30080}, {name: b, port: 80, nodePort: 30080, protocol: UDP}]
node-port spec externalIPs: [[127.0.0.1], [0.0.0.0], ["2001:db8::1"], [224.0.0.1], [192.0.2.0/24]]
balancer spec loadBalancerSourceRanges: [[" 192.0.2.0/24 "], [192.0.2.1], [192.0.2.1/24], [192.0.2.0/33], ["::/0"], [192.0.2.0/024]]
balancer spec ports: [[{port: 10250}], [{port: 80, nodePort: 30090}], [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]]
external spec externalName: [db.example.com., "https://example.com", 192.0.2.1, "."]
slice endpoints 0 addresses: [["2001:db8::1"], [127.0.0.1], [192.0.2.01]]
ingress spec rules 0 host: [192.0.2.1, "*.example.com", "a.*.example.com", "*example.com", example.com., localhost]
ingress spec rules 0 http paths 0 path: [/a//b, /a/./b, /a/.., /a%2Fb, "/a(/|$)(.*)", "/a b", "/*"]
ingress spec tls 0 hosts: [[192.0.2.1], ["*"]]
ingress spec rules: [[{host: example.com}], [{}]]
networkpolicy spec egress 0 to 0 ipBlock:
  - {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}
  - {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}
  - {cidr: 10.1.2.3/8}
  - {cidr: 0.0.0.0/0, except: [192.0.2.1/32]}
  - {cidr: "::/0", except: ["2001:db8::/32"]}
  - {cidr: "::/0", except: [10.0.0.0/8]}
networkpolicy spec policyTypes: [[Ingress, Ingress], [ingress]]
configmap data: [{".": a}, {"..": a}, {..a: a}, {.a: a}, {a..b: a}, {a/b: a}, {b.bin: a}]
configmap binaryData: [{a: "AAE"}, {a: "AA==AA=="}, {a: "AB=="}, {a: "AA\nEC"}, {a: "AA EC"}, {a: "-_-_"}, {a: [1, 2]}, {a: [256]}, {a: "AA="}]
secret type: [Opaque, anything, kubernetes.io/tls, kubernetes.io/basic-auth, kubernetes.io/ssh-auth, kubernetes.io/dockercfg, kubernetes.io/service-account-token, bootstrap.kubernetes.io/token]
registry stringData: [{.dockerconfigjson: "[]"}, {.dockerconfigjson: "null"}, {.dockerconfigjson: "{"}, {.dockerconfigjson: ""}, {.dockerconfigjson: '{"auths": 1}'}]
claim spec accessModes: [[ReadWriteOnce, ReadOnlyMany], [ReadWriteOncePod, ReadWriteOncePod], [RWO]]
claim spec dataSource: [{kind: PersistentVolumeClaim, name: a}, {kind: PersistentVolumeClaim}, {kind: VolumeSnapshot, name: a}]
claim spec dataSourceRef: [{apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}, {kind: PersistentVolumeClaim, name: a}]
csi spec capacity: [{storage: 1Gi, cpu: 1}, {cpu: 1}]
namespace metadata labels: [{pod-security.kubernetes.io/warn: restricted}, {pod-security.kubernetes.io/warn: strict}, {pod-security.kubernetes.io/other: a}, {pod-security.kubernetes.io/audit-version: v1.30}, {pod-security.kubernetes.io/audit-version: "1.30"}]
role metadata name: ["system:web", "a%b", "..", "A B"]
quota spec:
  - {hard: {storage: 1}}
  - {hard: {requests.storage: 1, limits.ephemeral-storage: 1, requests.hugepages-2Mi: 2Mi, services.nodeports: 1}}
  - {hard: {deployments: 1}}
  - {hard: {requests.example.com/gpu: 0.5}}
  - {hard: {count/jobs.batch: 0.5}}
  - {hard: {secrets: 1}, scopes: [Terminating]}
  - {hard: {requests.ephemeral-storage: 1}, scopes: [NotBestEffort]}
  - {hard: {pods: 1}, scopes: [BestEffort, NotBestEffort]}
  - {hard: {requests.storage: 1}, scopes: [PriorityClass]}
priority metadata name: [system-web]
priority value: [1000000000, 1000000001, -2147483648]
mutating webhooks 0 rules 0 resources: [["*", pods], [pods, "*"], ["*", pods/log], ["*/*", pods], [pods/*, pods/log], [pods/log, pods/*], ["*/log", pods/log], [pods/*, pods]]
mutating webhooks 0 clientConfig service path: [/, /a/, /a//b, /A, /a_b, /v1/a.b-c, "/a?b=c"]
mutating webhooks 0 admissionReviewVersions: [[v2], [v2, v1], [v1beta1]]
validating webhooks 0 clientConfig url: ["http://example.test", "https://", "https://a@example.test", "https://example.test?a=b", "https://example.test#a", "https://example.test:8443/A_b"]
policy spec validations 0 expression:
  - "object.spec.replicas <"
  - "object.spec.replicas = 1"
  - "objet.spec.replicas == 1"
  - "object.spec.containers.all(c, has(c.image) && !c.image.endsWith(':latest'))"
  - "object.metadata.?labels[?'a'].orValue('') in ['a', \"b\", r'\\d']"
  - "object.metadata.name.matches('\\d')"
  - "{'a': 1, 'b': 2,}.exists(k, v, v > 0x1) ? 1u < 2u : 1.5e3 > .5 // why"
  - "quantity('1Gi').isGreaterThan(quantity('1Mi')) && sets.contains([1], [1]) && type(1) == int"
  - "authorizer.group('').resource('pods').check('get').allowed()"
  - "object.metadata.namespace == request.namespace and true"
gadgets.example.com spec versions 0 schema openAPIV3Schema properties spec properties size:
  - {type: string, pattern: "(?=a)"}
  - {type: string, pattern: "^[a-z", default: a}
  - {type: string, enum: [a], default: b}
  - {type: string, default: 1}
  - {type: "null"}
  - {type: array}
  - {type: array, items: [{type: string}]}
  - {type: array, items: {type: string}, uniqueItems: true}
  - {type: array, items: {type: string, unknown: 1}}
  - {type: array, items: {type: string, required: true}}
  - {type: array, items: {type: object}, x-kubernetes-list-type: set}
  - {type: object, properties: {a: {type: string}}, additionalProperties: false}
  - {type: object, properties: {a: {type: string}}, additionalProperties: true}
  - {type: object, properties: {a: {type: string}}, additionalProperties: {type: string}}
  - {type: object, properties: {a: {type: string}}, default: {b: c}}
  - {type: object, properties: {a: {type: string}}, required: [a], default: {}}
  - {type: object, properties: {a: {type: string, default: a}}, required: [a], default: {}}
  - {type: object, additionalProperties: false}
  - {type: object, anyOf: [{properties: {a: {minLength: 1}}}]}
  - {type: object, properties: {a: {type: string}}, anyOf: [{properties: {a: {type: string}}}]}
  - {x-kubernetes-preserve-unknown-fields: true}
  - {x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}]}
  - {x-kubernetes-int-or-string: true, oneOf: [{type: integer}, {type: string}]}
  - {x-kubernetes-int-or-string: true, type: string}
  - {type: integer, x-kubernetes-validations: [{rule: "self > 0", message: "a\nb"}]}
  - {type: integer, x-kubernetes-validations: [{rule: "self >"}]}
  - {type: integer, default: 0, x-kubernetes-validations: [{rule: "self > 0"}]}
  - {type: object, properties: {a: {type: string}}, x-kubernetes-validations: [{rule: "self.b == 'a'"}]}
widget spec code: [ab-2, ab-3]
widget spec colour: [blue]
widget spec since: ["2026-01-31t12:00:00z", "2026-01-31", "2026-01-31T12:00:00.5+01:00"]
widget spec period: [1h30m, 5 days, "5", 1w, abc, 5x]
widget spec address: ["2001:db8::1"]
widget spec parts: [[{name: a}, {name: b, count: 100}], [{name: a}, {name: a, count: 2}]]
widget spec source: [{file: a, url: b}, {url: b}]
