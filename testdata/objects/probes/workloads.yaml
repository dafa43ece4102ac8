# Changes to the seeds of ../workloads.yaml that no blind mutation would make. A key is a seed's name and
# the steps to one of its fields; each item of its list is a value to try there.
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
deployment spec template metadata:
  - {labels: {app: web}, name: "Not valid", namespace: "Not valid", generateName: "A B"}
  - {labels: {app: web}, finalizers: ["not valid!"], ownerReferences: [{}]}
  - {labels: {app: web, pod-template-hash: a}}
  - {labels: {app: web}, annotations: {kubernetes.io/config.mirror: a}}
  - {labels: {app: web}, annotations: {scheduler.alpha.kubernetes.io/tolerations: "[{"}}
  - {labels: {app: web}, annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"key": "a", "operator": "Exists"}]'}}
  - {labels: {app: web}, annotations: {scheduler.alpha.kubernetes.io/tolerations: ""}}
  - {labels: {app: web}, annotations: {scheduler.alpha.kubernetes.io/critical-pod: ""}}
  - {labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: "-05"}}
  - {labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: "-0"}}
  - {labels: {app: web}, annotations: {container.seccomp.security.alpha.kubernetes.io/gone: unconfined}}
  - {labels: {app: web}, annotations: {container.apparmor.security.beta.kubernetes.io/web: localhost/}}
  - {labels: {app: web}, annotations: {seccomp.security.alpha.kubernetes.io/pod: RuntimeDefault}}
deployment spec template:
  - metadata: {labels: {app: web}, annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}
    spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}, containers: [{name: a, image: a}]}
  - metadata: {labels: {app: web}, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
    spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}, containers: [{name: a, image: a}]}
  - metadata: {labels: {app: web}, annotations: {container.apparmor.security.beta.kubernetes.io/a: localhost/a}}
    spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: b}}}]}
deployment spec template spec:
  - {serviceAccount: a, serviceAccountName: b, containers: [{name: a, image: a}]}
  - {serviceAccount: "A B", serviceAccountName: b, containers: [{name: a, image: a}]}
  - {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 0}]}]}
  - {hostNetwork: true, containers: [{name: a, image: a}], initContainers: [{name: b, image: a, ports: [{containerPort: 80, hostPort: 81}]}]}
  - {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80}, {containerPort: 80}]}]}
  - {hostNetwork: true, hostname: a, setHostnameAsFQDN: true, containers: [{name: a, image: a}]}
  - {hostnameOverride: "Not valid", hostNetwork: true, containers: [{name: a, image: a}]}
  - {containers: [{name: a, image: " "}]}
  - {containers: [{name: a, image: a, command: [""], args: [""], workingDir: a}]}
  - {containers: [{name: a, image: a, env: [{name: A, valueFrom: {}}]}]}
  - {containers: [{name: a, image: a, env: [{name: A, valueFrom: null, value: a}]}]}
  - {containers: [{name: a, image: a, env: [{name: A, valueFrom: {fileKeyRef: {volumeName: a, path: a, key: a}}}]}]}
  - {containers: [{name: a, image: a, env: [{name: A, value: a, valueFrom: {fileKeyRef: {volumeName: a, path: a, key: a}}}]}]}
  - {containers: [{name: a, image: a, env: [{name: A, valueFrom: {secretKeyRef: {key: a, optional: true}}}]}]}
  - {containers: [{name: a, image: a, envFrom: [{prefix: "1", secretRef: {name: a-}}]}]}
  - {containers: [{name: a, image: a, lifecycle: {stopSignal: NOT_A_SIGNAL}}]}
  - {containers: [{name: a, image: a, lifecycle: {preStop: {}}}]}
  - {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {}}}}]}
  - {containers: [{name: a, image: a, lifecycle: {}, securityContext: {}, resources: {}}]}
  - {containers: [{name: a, image: a, livenessProbe: {exec: {command: [""]}}}]}
  - {containers: [{name: a, image: a, livenessProbe: {httpGet: {port: 80, path: a, host: "A B"}}}]}
  - {containers: [{name: a, image: a, livenessProbe: {grpc: {port: http}}}]}
  - {containers: [{name: a, image: a, readinessProbe: {tcpSocket: {port: 80}, successThreshold: 3, timeoutSeconds: 60, periodSeconds: 1}}]}
  - {containers: [{name: a, image: a, restartPolicy: Never}]}
  - {containers: [{name: a, image: a, restartPolicy: Always}]}
  - {containers: [{name: a, image: a, restartPolicy: Never, restartPolicyRules: [{action: Stop}]}]}
  - {containers: [{name: a, image: a, ports: [{containerPort: 80, hostIP: nowhere}]}]}
  - {containers: [{name: a, image: a, securityContext: {runAsNonRoot: true, runAsUser: 0}}]}
  - {containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}], hostUsers: false}
  - {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: OnFailure}]}
  - {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: Never, lifecycle: {}}]}
  - {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, lifecycle: {}}]}
  - {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}
  - {containers: [{name: a, image: a, ports: [{containerPort: 1, hostPort: 1}]}], initContainers: [{name: b, image: a, restartPolicy: Always, ports: [{containerPort: 1, hostPort: 1}]}]}
  - {containers: [{name: a, image: a, resources: {requests: {cpu: 2}}}], resources: {limits: {cpu: 1}}}
  - {containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}], resources: {requests: {cpu: 1}}}
  - {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, resources: {requests: {cpu: 2}}}], resources: {requests: {cpu: 1}}}
  - {containers: [{name: a, image: a, resources: {requests: {cpu: 1}}}], initContainers: [{name: b, image: a, restartPolicy: Always, resources: {requests: {cpu: 1}}}], resources: {requests: {cpu: 1}}}
  - {containers: [{name: a, image: a}], resources: {}}
  - {containers: [{name: a, image: a}], resources: {limits: {hugepages-2Mi: 2Mi}}}
  - {containers: [{name: a, image: a}], resources: {claims: []}}
  - {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}]}], volumes: [{name: a, image: {reference: a}}]}
  - {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: a}, {name: a, mountPath: /b, subPathExpr: $(A)/b}]}], volumes: [{name: a}]}
  - {containers: [{name: a, image: a}], priority: 5, priorityClassName: system-node-critical}
  - {containers: [{name: a, image: a}], terminationGracePeriodSeconds: -5}
  - {containers: [{name: a, image: a}], schedulerName: "Not valid"}
  - {containers: [{name: a, image: a}], imagePullSecrets: [{name: " a "}, {name: a}, {name: a}, {}, null]}
  - {containers: [{name: a, image: a}], hostAliases: [{ip: 192.0.2.1}, {ip: 192.0.2.1, hostnames: []}]}
  - {containers: [{name: a, image: a}], tolerations: [{}]}
  - {containers: [{name: a, image: a}], tolerations: [{effect: NoSchedule}]}
  - {containers: [{name: a, image: a}], tolerations: [{key: a, operator: Gt, value: "1"}]}
  - {containers: [{name: a, image: a}], tolerations: [{key: a}, {key: a}, {effect: NoExecute, operator: Exists, tolerationSeconds: -1}]}
  - {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}, null]}}}}
  - {containers: [{name: a, image: a}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}}
  - {containers: [{name: a, image: a}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: ["A B"]}]}}]}}}
  - {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt, values: [a]}]}]}}}}
  - {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt, values: ["-1"]}]}]}}}}
  - {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: "A B", whenUnsatisfiable: ScheduleAnyway}]}
  - {containers: [{name: a, image: a}], ephemeralContainers: []}
  - {containers: [{name: a, image: a}], hostPID: true, shareProcessNamespace: false}
  - {containers: [{name: a, image: a}], hostIPC: true, securityContext: {sysctls: [{name: kernel.shmmax, value: "1"}]}}
  - {containers: [{name: a, image: a}], hostNetwork: true, securityContext: {sysctls: [{name: net/ipv4/ip_forward, value: "1"}]}}
  - {containers: [{name: a, image: a}], dnsPolicy: None, dnsConfig: {searches: [a]}}
  - {containers: [{name: a, image: a}], dnsConfig: {options: [{name: ndots, value: 2}]}}
deployment spec progressDeadlineSeconds: [2147483647]
statefulset metadata name: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]
statefulset spec template spec volumes: [[{name: data, emptyDir: {}}], [{name: data, configMap: {}}]]
statefulset spec volumeClaimTemplates 0 apiVersion: [v1]
statefulset spec volumeClaimTemplates 0 spec dataSource: [{kind: Seed, name: a}, {apiGroup: example.com, kind: Seed, name: a}]
statefulset spec volumeClaimTemplates:
  - [{metadata: {name: data}}]
  - [{metadata: {name: data}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}, {metadata: {name: data}, spec: *claim}]
  - [{metadata: {name: data}, spec: *claim}, {metadata: {name: a.b}, spec: *claim}]
  - [{metadata: {name: data, labels: {a: "A B"}, annotations: {"a b": c}}, spec: *claim}]
  - [{apiVersion: v2, kind: Claim, metadata: {name: data}, spec: *claim, status: {phase: Pending}}]
statefulset spec updateStrategy: [{rollingUpdate: {maxUnavailable: 0}}, {rollingUpdate: {maxUnavailable: a}}, {rollingUpdate: {partition: -1}}, {type: OnDelete, rollingUpdate: {}}, {type: Recreate}]
daemonset spec template spec containers:
  - [{name: a, image: a, ports: [{containerPort: 80}]}, {name: b, image: a, ports: [{containerPort: 80}]}]
  - [{name: a, image: a, ports: [{name: p, containerPort: 80}]}, {name: b, image: a, ports: [{name: p, containerPort: 81}]}]
daemonset spec updateStrategy:
  - {rollingUpdate: {maxSurge: 1}}
  - {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  - {rollingUpdate: {maxSurge: 101%, maxUnavailable: 0}}
  - {type: OnDelete, rollingUpdate: {maxUnavailable: 0}}
job spec selector: [{matchLabels: {job-name: job}}, {matchLabels: {app: web}}, {matchExpressions: [{key: controller-uid, operator: Exists}]}]
job spec template metadata labels: [{job-name: job}, {job-name: other}, {controller-uid: a}, {batch.kubernetes.io/job-name: other}]
job metadata: [{generateName: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-}, {name: a.b}]
job spec:
  - {completionMode: Indexed, template: &once {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  - {completionMode: Indexed, completions: 0, template: *once}
  - {completionMode: Indexed, completions: 200000, parallelism: 20000, backoffLimitPerIndex: 1, maxFailedIndexes: 1, template: *once}
  - {completionMode: Indexed, completions: 200000, backoffLimitPerIndex: 1, maxFailedIndexes: 20000, template: *once}
  - {completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, template: {spec: {restartPolicy: OnFailure, containers: [{name: a, image: a}]}}}
  - {podFailurePolicy: {}, template: *once}
  - {selector: {}, template: *once}
  - {manualSelector: true, selector: {}, template: *once}
  - {managedBy: example.com/a/b, template: *once}
  - {managedBy: example.com/a~b, template: *once}
  - {template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 5, containers: [{name: a, image: a}]}}}
indexed spec successPolicy rules 0 succeededIndexes: ["0-4", "0-5", "2,1", "1-1", "0,0", "0-1-2"]
cronjob metadata name: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]
cronjob spec schedule:
  ["@daily", "@reboot", "@Daily", "@every 1h30m", "@every 1d", "@every", "@every -5s", " @daily", "* * * *", "? * ? * *", "*/0 * * * *",
   "5/10 * * * *", "5-1 * * * *", "1,,2 * * * *", "1-2-3 * * * *", "*-5 * * * *", "*/5/2 * * * *", "0 24 * * *", "0 0 0 * *", "0 0 31 2 *",
   "0 0 L * *", "0 0 * 13 *", "0 0 * * MON-FRI", "0 0 * * 1#2", "0 0 * * sunday", "*/100 * * * *", "+5 * * * *", " 0  0 * * * ", "H * * * *", "TZ=UTC 0 0 * * *",
   "0 0 * * 0-7", "0 0 * * */7", "0 0 1 1-12/2 ?", "00 00 01 01 00", ", * * * *", "0\t0 * * *", "@every 0", "@every 1.5h", "@daily ", "-1 * * * *", "*/-1 * * * *", "1- * * * *", "*-*-* * * * *", "CRON_TZ=UTC @daily"]
cronjob spec timeZone: [UTC, utc, Etc/UTC, Local, GMT, EST, CET, America/New_York, europe/paris, US/Pacific, Etc/GMT+5, "+01:00", PST, Asia/Kolkata,
   Etc/Unknown, Factory, Asia/Calcutta, America/Argentina/Buenos_Aires, Europe/Kyiv, EST5EDT, Europe, " UTC", Zulu]
cronjob spec jobTemplate metadata: [{name: "A B", labels: {a: "A B"}, annotations: {"a b": c}}]
cronjob spec jobTemplate spec template metadata: [{labels: {job-name: a, controller-uid: a}}]
budget spec: [{}, {minAvailable: 0%}, {maxUnavailable: "1"}, {maxUnavailable: 010%}, {minAvailable: "", maxUnavailable: 1}, {selector: {}}]
old-autoscaler metadata annotations: [{autoscaling.alpha.kubernetes.io/metrics: "[{"}]
autoscaler spec scaleTargetRef: [{kind: ReplicationController, name: a}, {apiVersion: v1, kind: Deployment, name: a}, {apiVersion: apps/, kind: A, name: a}]
autoscaler spec behavior scaleDown stabilizationWindowSeconds: [3600, 3601]
autoscaler spec behavior scaleDown policies 0 periodSeconds: [1800, 1801]
autoscaler spec metrics:
  - [{type: Resource, resource: {name: "A B", target: {type: Value, averageUtilization: 500}}}]
  - [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageValue: 1}}}]
  - [{type: Resource, resource: {name: cpu, target: {type: Value, value: 1}}}]
  - [{type: Pods, pods: {metric: {name: a, selector: {matchLabels: {a: "A B"}}}, target: {type: AverageValue, averageValue: 1, value: 1}}}]
  - [{type: External, external: {metric: {name: a/b}, target: {type: Value, value: 1}}}]
  - [{type: External, external: {metric: {name: "a|b"}, target: {type: Value, value: 1, averageValue: 1}}}]
  - [{type: Object, object: {describedObject: {kind: A, name: a}, metric: {name: a}, target: {type: Value, value: 1, averageValue: 1}}}]
autoscaler spec behavior: [{scaleUp: {}}, {scaleUp: {tolerance: -1}}, {scaleUp: {policies: []}}, {scaleUp: {selectPolicy: Disabled}}]
