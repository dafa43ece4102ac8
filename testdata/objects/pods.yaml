# Valid objects that use as many fields as they can. Each is the seed of many changed ones.
apiVersion: v1
kind: Pod
metadata:
  name: container
  labels: {app: web}
  annotations:
    container.apparmor.security.beta.kubernetes.io/web: runtime/default
    controller.kubernetes.io/pod-deletion-cost: "5"
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
spec:
  containers:
    - name: web
      image: web:1
      ports:
        - {name: http, containerPort: 80, hostPort: 8080, protocol: TCP}
      resources:
        requests: {cpu: 100m, memory: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: 1}
        limits: {cpu: 1, memory: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: 1}
        claims: [{name: gpu, request: one}]
      resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
  initContainers:
    - {name: setup, image: setup:1}
  resourceClaims: [{name: gpu, resourceClaimName: gpu}]
---
apiVersion: v1
kind: Pod
metadata: {name: env}
spec:
  containers:
    - name: web
      image: web:1
      env:
        - {name: A, value: a}
        - {name: B, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
        - {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
        - {name: D, valueFrom: {configMapKeyRef: {name: settings, key: d}}}
        - {name: E, valueFrom: {secretKeyRef: {name: keys, key: e}}}
      envFrom:
        - {prefix: P_, configMapRef: {name: settings}}
        - {secretRef: {name: keys}}
---
apiVersion: v1
kind: Pod
metadata: {name: probes}
spec:
  containers:
    - name: web
      image: web:1
      livenessProbe:
        httpGet: {port: http, path: /, httpHeaders: [{name: X-Probe, value: a}]}
      readinessProbe: {tcpSocket: {port: 80}}
      startupProbe: {grpc: {port: 90}}
      lifecycle:
        postStart: {exec: {command: [start]}}
        preStop: {sleep: {seconds: 5}}
  initContainers:
    - name: sidecar
      image: sidecar:1
      restartPolicy: Always
      readinessProbe: {exec: {command: [ready]}}
      lifecycle: {preStop: {httpGet: {port: 80}}}
---
apiVersion: v1
kind: Pod
metadata: {name: security}
spec:
  os: {name: linux}
  securityContext:
    supplementalGroups: [5]
    seccompProfile: {type: Localhost, localhostProfile: web.json}
    appArmorProfile: {type: Localhost, localhostProfile: web}
    sysctls: [{name: net.core.somaxconn, value: "1024"}]
  containers:
    - name: web
      image: web:1
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {add: [NET_ADMIN], drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext:
    windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}
  containers:
    - {name: web, image: web:1, securityContext: {runAsNonRoot: true}, ports: [{containerPort: 80}]}
---
apiVersion: v1
kind: Pod
metadata: {name: network}
spec:
  hostUsers: false
  dnsPolicy: None
  dnsConfig:
    nameservers: [192.0.2.1]
    searches: [example.com]
    options: [{name: ndots, value: "2"}]
  hostAliases: [{ip: 192.0.2.2, hostnames: [db.example.com]}]
  imagePullSecrets: [{name: registry}]
  readinessGates: [{conditionType: example.com/ready}]
  resources: {requests: {cpu: 1}, limits: {cpu: 2}}
  containers:
    - {name: web, image: web:1, resources: {requests: {cpu: 500m}, limits: {cpu: 1}}}
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling, labels: {app: web, track: stable}}
spec:
  containers: [{name: web, image: web:1}]
  nodeSelector: {disk: ssd}
  schedulingGates: [{name: example.com/gate}]
  tolerations:
    - {key: busy, operator: Equal, value: "yes", effect: NoExecute, tolerationSeconds: 5}
    - {operator: Exists}
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector: {matchLabels: {app: web}}
      matchLabelKeys: [track]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]
            matchFields: [{key: metadata.name, operator: In, values: [one]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, preference: {matchExpressions: [{key: zone, operator: In, values: [a]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          namespaces: [default]
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}
          matchLabelKeys: [track]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: zone, namespaceSelector: {matchLabels: {a: b}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: mounts}
spec:
  containers:
    - name: web
      image: web:1
      volumeMounts: [{name: scratch, mountPath: /scratch, subPath: web, readOnly: true, recursiveReadOnly: Enabled}]
      volumeDevices: [{name: disk, devicePath: /dev/disk}]
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: disk, persistentVolumeClaim: {claimName: disk}}
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: share, nfs: {server: nfs.example.com, path: /share}}
    - {name: driver, csi: {driver: csi.example.com, nodePublishSecretRef: {name: keys}}}
    - name: fresh
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {a: b}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: files}
spec:
  serviceAccountName: web
  containers: [{name: web, image: web:1}]
  volumes:
    - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: a, path: a, mode: 256}]}}
    - {name: keys, secret: {secretName: keys, items: [{key: a, path: a}]}}
    - name: facts
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, resourceFieldRef: {containerName: web, resource: limits.cpu, divisor: 1m}}
    - name: all
      projected:
        sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600}
          - configMap: {name: settings, items: [{key: a, path: a}]}
          - secret: {name: keys, items: [{key: b, path: b}]}
          - downwardAPI: {items: [{path: c, fieldRef: {fieldPath: metadata.name}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: disks}
spec:
  containers: [{name: web, image: web:1}]
  volumes:
    - {name: a, awsElasticBlockStore: {volumeID: vol-1}}
    - {name: b, gcePersistentDisk: {pdName: disk}}
    - {name: c, azureFile: {secretName: keys, shareName: share}}
    - {name: d, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd"}}
    - {name: e, iscsi: {targetPortal: 192.0.2.1, iqn: "iqn.2001-04.com.example:disk", lun: 0}}
    - {name: f, rbd: {monitors: [192.0.2.1], image: disk}}
    - {name: g, cephfs: {monitors: [192.0.2.1]}}
    - {name: h, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 1}}
    - {name: i, gitRepo: {repository: "https://example.com/site.git", directory: site}}
