# Changes to the seeds of ../access.yaml that no blind mutation would make. A key is a seed's name and
# the steps to one of its fields; each item of its list is a value to try there.
namespace metadata labels: [{pod-security.kubernetes.io/warn: restricted}, {pod-security.kubernetes.io/warn: strict}, {pod-security.kubernetes.io/other: a}, {pod-security.kubernetes.io/audit-version: v1.30}, {pod-security.kubernetes.io/audit-version: "1.30"}]
namespace metadata labels kubernetes.io/metadata.name: [other]
account metadata name: ["a:b", a.b]
account secrets: [[{}], [{name: "Not valid", namespace: "A B"}]]
role metadata name: ["system:web", "a%b", "..", "A B"]
role rules:
  - [{}]
  - [null]
  - [{apiGroups: [null], resources: [""], verbs: [""]}]
  - [{apiGroups: [""], resources: [pods], verbs: [get], nonResourceURLs: []}]
clusterrole aggregationRule: [{clusterRoleSelectors: [{}]}, {clusterRoleSelectors: [null]}]
rolebinding subjects: [[{kind: User, name: "a/b", namespace: "A B"}], [{kind: ServiceAccount, name: a, namespace: "A B"}], [{kind: Group, name: a, apiGroup: ""}], [{kind: ServiceAccount, name: "system:serviceaccount:a:b"}]]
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
quota spec hard: [{gold.storageclass.storage.k8s.io/requests.storage: 1Gi}, {limits.example.com/gpu: 1}, {pods: -1}, {limits.storage: 1}, {limits.hugepages-2Mi: 1}]
limits spec limits:
  - [{type: Container, max: {cpu: 1}, defaultRequest: {cpu: 2}}]
  - [{type: Container, min: {cpu: 2}, default: {cpu: 1}}]
  - [{type: Container, min: {example.com/gpu: 1}, max: {example.com/gpu: 2}}]
  - [{type: Container, defaultRequest: {example.com/gpu: 1}, max: {example.com/gpu: 2}}]
  - [{type: Container, min: {cpu: -1}}]
  - [{type: PersistentVolumeClaim, min: {storage: 1}, default: {storage: 2}}]
priority metadata name: [system-web]
priority value: [1000000000, 1000000001, -2147483648]
lease spec: [{renewTime: "2026-01-31T12:00:00Z"}, {renewTime: "2026-01-31T12:00:00.5Z"}, {strategy: a}, {preferredHolder: a}]
