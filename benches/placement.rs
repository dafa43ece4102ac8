//! A thousand pods on a thousand nodes, from the cluster's text to the report.
//!
//! `max alloc` in the output is the most memory held at once.

use chartwright_check::{Checker, Cluster};
use divan::{AllocProfiler, Bencher};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const SIZE: usize = 1000;

fn main() {
    divan::main();
}

/// Each node has a local volume, and lists its images as a real one does.
fn cluster() -> String {
    let images: String = (0..30)
        .map(|image| format!("  - {{names: [registry.example.com/image-{image}@sha256:{image:064}], sizeBytes: 1}}\n"))
        .collect();
    let nodes = (0..SIZE).map(|node| {
        let zone = node % 3;
        format!(
            "
apiVersion: v1
kind: Node
metadata:
  name: node-{node}
  labels:
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    kubernetes.io/hostname: node-{node}
    topology.kubernetes.io/zone: zone-{zone}
status:
  allocatable: {{cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
  images:
{images}
---
apiVersion: v1
kind: PersistentVolume
metadata: {{name: disk-{node}}}
spec:
  storageClassName: local
  accessModes: [ReadWriteOnce]
  capacity: {{storage: 1Ti}}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{{key: kubernetes.io/hostname, operator: In, values: [node-{node}]}}]
---"
        )
    });
    let class = "
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer";
    nodes.collect::<String>() + class
}

/// Every pod keeps away from all the others, spreads over the zones and binds a local volume.
fn stateful_set(number: usize, replicas: usize) -> String {
    format!(
        "
apiVersion: apps/v1
kind: StatefulSet
metadata: {{name: db-{number}}}
spec:
  replicas: {replicas}
  selector: {{matchLabels: {{app: db, shard: s{number}}}}}
  template:
    metadata: {{labels: {{app: db, shard: s{number}}}}}
    spec:
      nodeSelector: {{kubernetes.io/os: linux}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {{topologyKey: kubernetes.io/hostname, labelSelector: {{matchLabels: {{app: db}}}}}}
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {{matchLabels: {{app: db}}}}
      containers:
      - {{name: db, image: db, resources: {{requests: {{cpu: 1, memory: 1Gi}}}}}}
  volumeClaimTemplates:
  - metadata: {{name: data}}
    spec: {{storageClassName: local, accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}
---"
    )
}

#[divan::bench(args = [1, 100, 1000], sample_count = 5)]
fn thousand_pods_in_workloads(bencher: Bencher<'_, '_>, workloads: usize) {
    let cluster = cluster();
    let manifest: String =
        (0..workloads).map(|number| stateful_set(number, SIZE / workloads)).collect();
    bencher.bench(|| {
        let checker = Checker::new().cluster(Cluster::from_yaml(&cluster).unwrap());
        let report = checker.manifests([("release.yaml", manifest.as_str())]);
        assert!(!report.has_errors(), "{}", report.to_text(false));
        assert_eq!(report.placement().unwrap().claims.len(), SIZE);
    });
}
