apiVersion: v1
kind: Namespace
metadata: {name: namespace, labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest}}
spec: {finalizers: [kubernetes]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: account}
secrets: [{name: token}]
imagePullSecrets: [{name: registry}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: role}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: clusterrole}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: rolebinding}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: role}
subjects: [{kind: ServiceAccount, name: web}, {kind: User, name: ada, apiGroup: rbac.authorization.k8s.io}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: clusterrolebinding}
roleRef: {kind: ClusterRole, name: role}
subjects: [{kind: ServiceAccount, name: web, namespace: default}, {kind: Group, name: staff}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota}
spec:
  hard: {pods: 5, requests.cpu: 2, count/jobs.batch: 3}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
    - type: Container
      min: {cpu: 100m}
      defaultRequest: {cpu: 200m, example.com/gpu: 1}
      default: {cpu: 500m, example.com/gpu: 1}
      max: {cpu: 2}
      maxLimitRequestRatio: {cpu: 4}
    - {type: Pod, max: {memory: 1Gi}}
    - {type: PersistentVolumeClaim, max: {storage: 1Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: priority}
value: 1000
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: runtime}
handler: sandbox
overhead: {podFixed: {cpu: 100m}}
scheduling: {nodeSelector: {sandbox: "yes"}, tolerations: [{key: sandbox, operator: Exists}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: lease}
spec: {holderIdentity: web, renewTime: "2026-01-31T12:00:00.000000Z"}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: flow}
spec:
  priorityLevelConfiguration: {name: level}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects: [{kind: ServiceAccount, serviceAccount: {name: web, namespace: default}}, {kind: User, user: {name: ada}}]
      resourceRules: [{verbs: [get], apiGroups: [""], resources: [pods], namespaces: [default]}]
      nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/healthz]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: level}
spec:
  type: Limited
  limited: {limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}
