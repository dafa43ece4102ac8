# Values that Kubernetes accepts. Each struct has two keys or more where it can, because a mistake in
# indentation often shows only on a value's second line.
structs:
  Affinity:
    nodeAffinity: &nodeAffinity
      requiredDuringSchedulingIgnoredDuringExecution: &nodeSelector
        nodeSelectorTerms:
          - &nodeTerm
            matchExpressions: [&requirement {key: example, operator: Exists}]
  NodeAffinity: *nodeAffinity
  VolumeNodeAffinity: {required: *nodeSelector}
  NodeSelector: *nodeSelector
  NodeSelectorTerm: *nodeTerm
  NodeSelectorRequirement: *requirement
  LabelSelectorRequirement: *requirement
  PreferredSchedulingTerm: {weight: 1, preference: *nodeTerm}
  LabelSelector: &selector {matchLabels: {app: example}}
  PodAffinityTerm: &podTerm {topologyKey: kubernetes.io/hostname, labelSelector: *selector}
  WeightedPodAffinityTerm: {weight: 1, podAffinityTerm: *podTerm}
  PodAffinity: &podAffinity {requiredDuringSchedulingIgnoredDuringExecution: [*podTerm]}
  PodAntiAffinity: *podAffinity
  Toleration: {key: example, operator: Exists}
  TopologySpreadConstraint:
    {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  Container: {name: TEXT, image: busybox}
  ContainerPort: {name: example, containerPort: 8765}
  ContainerResizePolicy: {resourceName: cpu, restartPolicy: NotRequired}
  EnvVar: {name: EXAMPLE, value: example}
  EnvVarSource: {secretKeyRef: &keyRef {name: example, key: example}}
  SecretKeySelector: *keyRef
  ConfigMapKeySelector: *keyRef
  EnvFromSource: {configMapRef: {name: example}}
  LocalObjectReference: {name: TEXT}
  ObjectReference: {name: TEXT}
  ObjectMeta: {labels: {example: example}}
  Volume: {name: TEXT, configMap: {name: example}}
  VolumeMount: {name: TEXT, mountPath: /example}
  VolumeProjection: {configMap: {name: example}}
  ConfigMapVolumeSource: {name: example, defaultMode: 420}
  SecretVolumeSource: {secretName: example, defaultMode: 420}
  PersistentVolumeClaimVolumeSource: {claimName: example, readOnly: true}
  NFSVolumeSource: {server: example.com, path: /example}
  ProjectedVolumeSource: {sources: [{configMap: {name: example}}]}
  KeyToPath: {key: example, path: example}
  EmptyDirVolumeSource: {medium: Memory, sizeLimit: 1Gi}
  HostPathVolumeSource: {path: /example, type: Directory}
  CSIVolumeSource: {driver: example.com, readOnly: true}
  HostAlias: {ip: 10.0.0.1, hostnames: [example.com]}
  PodDNSConfig: {nameservers: [10.0.0.1], searches: [example.com]}
  PodDNSConfigOption: {name: ndots, value: "2"}
  PodReadinessGate: {conditionType: example.com/ready}
  PodSchedulingGate: {name: example}
  PodSecurityContext: &user {runAsUser: 1000, runAsGroup: 1000}
  SecurityContext: *user
  Capabilities: {drop: [ALL]}
  SeccompProfile: {type: RuntimeDefault}
  Sysctl: {name: net.core.somaxconn, value: "1024"}
  Probe: {tcpSocket: {port: 8080}, periodSeconds: 10}
  HTTPGetAction: {path: /, port: 8080}
  HTTPHeader: {name: Example, value: example}
  Lifecycle: {preStop: &handler {exec: {command: [sleep, "1"]}}}
  LifecycleHandler: *handler
  Handler: *handler
  ResourceRequirements: {limits: {memory: 128Mi}, requests: {memory: 128Mi}}
  VolumeResourceRequirements: &storage {requests: {storage: 1Gi}}
  PersistentVolumeClaimSpec: &claim {accessModes: [ReadWriteOnce], resources: *storage}
  PersistentVolumeClaim: {metadata: {name: TEXT}, spec: *claim}
  TypedLocalObjectReference: &source {kind: PersistentVolumeClaim, name: example}
  TypedObjectReference: *source
  DeploymentStrategy: &rolling {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
  DaemonSetUpdateStrategy: *rolling
  StatefulSetUpdateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  ServicePort: {name: example, port: 8765}
  SessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  IngressTLS: {secretName: example, hosts: [example.com]}
  IngressBackend: &backend {service: {name: example, port: {number: 80}}}
  HTTPIngressPath: &ingressPath {path: /example, pathType: Prefix, backend: *backend}
  IngressRule: {host: example.com, http: {paths: [*ingressPath]}}
  NetworkPolicyPort: &policyPort {port: 8765, protocol: TCP}
  NetworkPolicyPeer: &peer {podSelector: *selector}
  NetworkPolicyIngressRule: {ports: [*policyPort], from: [*peer]}
  NetworkPolicyEgressRule: {ports: [*policyPort], to: [*peer]}
  PolicyRule: {apiGroups: [""], resources: [pods], verbs: [get]}
  Subject: {kind: ServiceAccount, name: example, namespace: default}
  MetricSpec:
    type: Resource
    resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}
  HPAScalingRules: &scaling {policies: [{type: Pods, value: 1, periodSeconds: 60}]}
  HorizontalPodAutoscalerBehavior: {scaleDown: *scaling}
  MatchCondition: {name: example, expression: "true"}

# By a field's key, or by its struct and key. A list of several holds all that the field allows.
fields:
  accessModes: [ReadWriteOnce, ReadWriteMany, ReadOnlyMany]
  add: [NET_ADMIN]
  apiGroups: [apps]
  cidr: [10.0.0.0/24]
  clusterIP: [10.0.0.10]
  clusterIPs: [10.0.0.10]
  concurrencyPolicy: [Allow, Forbid, Replace]
  containerPort: [8765]
  cpu: [100m]
  dnsPolicy: [ClusterFirst, ClusterFirstWithHostNet, Default]
  effect: [NoSchedule, PreferNoSchedule, NoExecute]
  except: [10.0.0.0/28]
  externalIPs: [192.0.2.1]
  externalTrafficPolicy: [Cluster, Local]
  failurePolicy: [Fail, Ignore]
  fsGroupChangePolicy: [Always, OnRootMismatch]
  healthCheckNodePort: [30766]
  host: [example.com]
  hostPort: [8765]
  hosts: [example.com]
  imagePullPolicy: [IfNotPresent, Always, Never]
  internalTrafficPolicy: [Cluster, Local]
  ip: [10.0.0.1]
  ipFamilies: [IPv4, IPv6]
  ipFamilyPolicy: [SingleStack, PreferDualStack]
  loadBalancerClass: [example.com/balancer]
  loadBalancerIP: [192.0.2.1]
  loadBalancerSourceRanges: [192.0.2.0/24]
  maxReplicas: [10]
  medium: [Memory]
  mountPath: [/TEXT]
  mountPropagation: [None, HostToContainer]
  nameservers: [10.0.0.1]
  nodePort: [30765]
  pathType: [Prefix, Exact, ImplementationSpecific]
  persistentVolumeReclaimPolicy: [Retain, Delete]
  podManagementPolicy: [OrderedReady, Parallel]
  port: [8765]
  progressDeadlineSeconds: [600]
  protocol: [TCP, UDP, SCTP]
  reclaimPolicy: [Retain, Delete]
  reinvocationPolicy: [Never, IfNeeded]
  schedule: ["0 * * * *"]
  scheme: [HTTP, HTTPS]
  sessionAffinity: [ClientIP, None]
  targetPort: [8765]
  terminationMessagePolicy: [File, FallbackToLogsOnError]
  timeZone: [Etc/UTC]
  trafficDistribution: [PreferClose]
  unhealthyPodEvictionPolicy: [IfHealthyBudget, AlwaysAllow]
  volumeBindingMode: [Immediate, WaitForFirstConsumer]
  volumeMode: [Filesystem, Block]
  whenDeleted: [Retain, Delete]
  whenScaled: [Retain, Delete]
  whenUnsatisfiable: [ScheduleAnyway, DoNotSchedule]
  DeploymentStrategy.type: [RollingUpdate, Recreate]
  DaemonSetUpdateStrategy.type: [RollingUpdate, OnDelete]
  StatefulSetUpdateStrategy.type: [RollingUpdate, OnDelete]
  HostPathVolumeSource.path: [/TEXT]
  HostPathVolumeSource.type: [Directory]
  HTTPGetAction.path: [/TEXT]
  HTTPIngressPath.path: [/TEXT]
  ServicePort.name: [example]
  ContainerPort.name: [example]
  ServiceSpec.type: [ClusterIP, NodePort, LoadBalancer]
