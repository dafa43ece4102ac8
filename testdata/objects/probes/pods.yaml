# Changes to the seeds of ../pods.yaml that no blind mutation would make. A key is a seed's name and
# the steps to one of its fields; each item of its list is a value to try there.
container spec containers 0 ports:
  - [{containerPort: 80}, {containerPort: 80}]
  - [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80, protocol: UDP}]
  - [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80, hostIP: 192.0.2.1}]
  - [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80}]
container spec resources: [{limits: {cpu: 50m}}, {limits: {memory: 2Gi}}, {requests: {hugepages-2Mi: 2Mi, cpu: 1}, limits: {hugepages-2Mi: 2Mi}}, {limits: {hugepages-2Mi: 4Mi}}]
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
probes spec containers 0 livenessProbe httpGet port: [a--b, a-b, abcdefghijklmnop, 1a, 1-2, "80"]
probes spec containers 0 lifecycle preStop sleep seconds: [30, 31]
probes spec terminationGracePeriodSeconds: [4, 5]
security spec containers 0 securityContext capabilities add: [[CAP_SYS_ADMIN], [SYS_ADMIN]]
security spec securityContext sysctls 0 name: [net/ipv4/ip_forward, net.ipv4.conf.eth0/1.rp_filter, kernel.shm_rmid_forced, net..a, _a]
security metadata annotations:
  - {seccomp.security.alpha.kubernetes.io/pod: runtime/default}
  - {seccomp.security.alpha.kubernetes.io/pod: localhost/web.json}
  - {seccomp.security.alpha.kubernetes.io/pod: localhost/other.json}
  - {container.seccomp.security.alpha.kubernetes.io/web: docker/default}
  - {container.seccomp.security.alpha.kubernetes.io/web: unconfined}
  - {container.apparmor.security.beta.kubernetes.io/web: unconfined}
  - {container.apparmor.security.beta.kubernetes.io/web: localhost/web}
  - {container.apparmor.security.beta.kubernetes.io/web: localhost/other}
  - {kubernetes.io/config.mirror: a}
network spec dnsConfig searches: [["."], [example.com.], [_tcp.example.com], [a_b.example.com], [a_.example.com], [a..b]]
network spec dnsConfig nameservers: [[192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4], ["2001:db8::1"], [010.0.0.1], ["::ffff:192.0.2.1"], ["fe80::1%eth0"]]
network spec containers: [[{name: a, image: a, resources: {limits: {cpu: 2}}}], [{name: a, image: a, resources: {requests: {cpu: 600m}}}, {name: b, image: a, resources: {requests: {cpu: 600m}}}]]
mounts spec containers 0 volumeMounts:
  - [{name: scratch, mountPath: /a}, {name: scratch, mountPath: /a/}]
  - [{name: scratch, mountPath: "c:/a"}]
  - [{name: scratch, mountPath: /a, subPath: a/../b}]
  - [{name: scratch, mountPath: /dev/disk}]
  - [{name: disk, mountPath: /a}]
  - [{name: scratch, mountPath: /a, mountPropagation: Bidirectional}]
files spec volumes 2 downwardAPI items 0 fieldRef fieldPath: [spec.nodeName, status.podIP, "metadata.labels['a']", metadata.uid]
disks spec volumes:
  - [{name: a, flocker: {}}]
  - [{name: a, flocker: {datasetName: a, datasetUUID: a}}]
  - [{name: a, flocker: {datasetName: a/b}}]
  - [{name: a, flocker: {datasetName: a}}]
  - [{name: a, quobyte: {registry: a, volume: a}}]
  - [{name: a, quobyte: {registry: "a:1,b:2", volume: a}}]
  - [{name: a, storageos: {volumeName: A}}]
  - [{name: a, storageos: {volumeName: a, secretRef: {}}}]
  - [{name: a, flexVolume: {driver: a, options: {kubernetes.io/a: b}}}]
  - [{name: a, flexVolume: {driver: a, options: {a: b}}}]
  - [{name: a, cinder: {volumeID: a, secretRef: {}}}]
  - [{name: a, glusterfs: {endpoints: a, path: a}}]
  - [{name: a, iscsi: {targetPortal: a, iqn: iqn.a}}]
  - [{name: a, iscsi: {targetPortal: a, iqn: eui.0123456789abcdef}}]
  - [{name: a, iscsi: {targetPortal: a, iqn: eui.01}}]
  - [{name: a, iscsi: {targetPortal: a, iqn: naa.0123456789abcdef0123456789abcdef}}]
  - [{name: a, emptyDir: {medium: Tape, sizeLimit: 0}}]
  - [{name: a, hostPath: {path: a, type: ""}}]
  - [{name: a, persistentVolumeClaim: {claimName: "Not valid"}}]
  - [{name: a, configMap: {name: "Not valid", items: [{key: "a b", path: a}, {key: a, path: a}]}}]
  - [{name: a, secret: {secretName: "Not valid", optional: true}}]
  - [{name: a, secret: {optional: true}}]
  - [{name: a, projected: {}}]
  - [{name: a, projected: {sources: [{}, null]}}]
  - [{name: a, projected: {sources: [{clusterTrustBundle: {}}]}}]
  - [{name: a, projected: {sources: [{podCertificate: {}}]}}]
  - [{name: a, projected: {sources: [{configMap: {name: a, items: [{key: a, path: a}, {key: b, path: a}]}}]}}]
  - [{name: a, downwardAPI: {}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}, {name: b, persistentVolumeClaim: {claimName: disks-a}}]
