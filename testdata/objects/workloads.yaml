apiVersion: apps/v1
kind: Deployment
metadata:
  name: deployment
  namespace: default
  labels: {app: web}
  annotations: {example.com/note: text}
  finalizers: [example.com/keep]
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "1", controller: true}]
spec:
  selector: {matchLabels: {app: web}, matchExpressions: [{key: app, operator: Exists}]}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web:1}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: statefulset}
spec:
  serviceName: web
  selector: {matchLabels: {app: web}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  ordinals: {start: 1}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web:1, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: scratch, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data, labels: {app: web}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - metadata: {name: unmounted}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: daemonset}
spec:
  selector: {matchLabels: {app: web}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: true
      containers: [{name: web, image: web:1, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]}]
      initContainers: [{name: setup, image: web:1, ports: [{containerPort: 80, hostPort: 80}]}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: replicaset}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web:1}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: controller}
spec:
  selector: {app: web}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web:1}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {restartPolicy: OnFailure, containers: [{name: web, image: web:1}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 5
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  manualSelector: true
  selector: {matchLabels: {app: web}}
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: web, operator: In, values: [2, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    metadata: {labels: {app: web}}
    spec: {restartPolicy: Never, containers: [{name: web, image: web:1}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: cronjob}
spec:
  schedule: "*/5 1-3 * JAN mon"
  timeZone: Europe/Paris
  jobTemplate:
    metadata: {labels: {app: web}}
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: web, image: web:1}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: budget}
spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: old-autoscaler}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 5
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: autoscaler}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
    - type: ContainerResource
      containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 1Gi}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 5}}}
    - type: Object
      object:
        describedObject: {apiVersion: v1, kind: Service, name: web}
        metric: {name: hits, selector: {matchLabels: {a: b}}}
        target: {type: Value, value: 5}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 5}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 60, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
