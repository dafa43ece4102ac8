//! Reading a cluster's description.

use chartwright_check::{Binding, Checker, Cluster, Code};

use super::{MOUNTS_DATA, apart_by, check, codes, data_claim, pending, workload};

const NODE: &str = "\
apiVersion: v1
kind: Node
metadata:
  name: only
  labels: {kubernetes.io/hostname: only}
status:
  allocatable: {cpu: '4', pods: '2'}
";

#[test]
fn every_preset_loads() {
    assert!(Cluster::PRESETS.iter().all(|name| Cluster::preset(name).is_some()));
}

#[test]
fn however_the_file_is_saved() {
    let windows = format!("\u{feff}{}", NODE.replace('\n', "\r\n"));
    let json = r#"{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Node",
        "metadata": {"name": "only"}, "status": {"allocatable": {"pods": "2"}}}]}"#;
    let forms: [Vec<u8>; 5] = [
        NODE.trim_end().into(),
        format!("---\n---\n{NODE}---\n{NODE}").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        json.replace("    ", "\t").into(),
    ];
    let manifest = workload("Deployment", "web", "replicas: 3", "");
    for form in forms {
        let checker = Checker::new().cluster(Cluster::from_yaml(form).unwrap());
        assert_eq!(pending(&checker.manifests([("m.yaml", manifest.as_str())])), 1);
    }
}

#[test]
fn other_files_are_refused_with_what_was_expected() {
    for (text, line, fault) in [
        ("", 1, "there is no object"),
        ("replicas: 3\n", 1, "no `apiVersion`"),
        ("NAME   STATUS\nonly   Ready\n", 1, "no `apiVersion`"),
        ("apiVersion: v1\nkind: Config\n", 2, "kubeconfig"),
        ("kind: List\nitems: a: b\n", 2, "not YAML"),
        (&NODE.replace("'4'", "four"), 7, "`four` is not a quantity"),
        (&NODE.replace("allocatable", "free"), 1, "status.allocatable"),
    ] {
        let error = Cluster::from_yaml(text).unwrap_err();
        assert_eq!(error.line, line, "{error}");
        assert!(
            error.message.contains(fault) && error.message.contains("kubectl get nodes"),
            "{error}"
        );
    }
}

#[test]
fn the_pods_of_an_installed_release_are_replaced() {
    let manifest = workload("Deployment", "web", "", &apart_by("kubernetes.io/hostname", "web"));
    for (owner, waiting) in [("web-5d9c", 0), ("other-5d9c", 1)] {
        let pod = format!(
            "{{apiVersion: v1, kind: Pod, spec: {{nodeName: only}}, metadata: {{name: old,
              labels: {{app: web, pod-template-hash: 5d9c}}, ownerReferences: [{{kind: ReplicaSet, name: {owner}}}]}}}}"
        );
        assert_eq!(pending(&check(&manifest, &format!("{NODE}---\n{pod}"))), waiting);
    }
}

#[test]
fn a_bound_volume_shows_that_its_claim_exists() {
    let volume =
        "{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, status: {phase: Bound},
        spec: {claimRef: {namespace: default, name: data, uid: abc}}}";
    let cluster = format!("{NODE}---\n{volume}");
    let consumer = workload("Deployment", "web", "", MOUNTS_DATA);
    assert_eq!(codes(&check(&consumer, NODE)), [Code::MissingClaim]);
    for manifest in [consumer.clone(), consumer + &data_claim("")] {
        let report = check(&manifest, &cluster);
        assert_eq!(codes(&report), []);
        assert_eq!(report.placement().unwrap().claims["data"], Binding::Bound("disk".to_owned()));
    }
}
