//! What a check says with no cluster.

use chartwright_check::Code;

use super::recorded::Scenario;
use super::{MOUNTS_DATA, apart_by, check, codes, data_claim, messages, workload};

#[test]
fn the_largest_number_of_nodes_and_of_zones() {
    let manifest = [
        ("a", 2, "kubernetes.io/hostname"),
        ("b", 5, "kubernetes.io/hostname"),
        ("c", 3, "topology.kubernetes.io/zone"),
    ]
    .map(|(name, replicas, key)| {
        workload("Deployment", name, &format!("replicas: {replicas}"), &apart_by(key, name))
    });
    let report = check(&manifest.concat(), "");
    let needs: Vec<_> =
        messages(&report).iter().filter_map(|message| message.split(':').next()).collect();
    assert_eq!(needs, ["the release needs at least 5 nodes", "the release needs at least 3 zones"]);
    assert!(report.placement().is_none() && !report.has_errors());
}

#[test]
fn storage() {
    for (manifest, need) in [
        (data_claim("storageClassName: fast"), "the storage class `fast`"),
        (data_claim("storageClassName: ''"), "a volume of 1Gi with no class"),
        (data_claim("volumeName: disk"), "a volume named `disk`"),
        (workload("Deployment", "web", "", MOUNTS_DATA), "an existing claim `data`"),
    ] {
        assert_eq!(messages(&check(&manifest, "")), [format!("the release needs {need}")]);
    }
}

#[test]
fn a_volume_that_a_default_class_would_displace() {
    let without_cluster = |scenario| codes(&check(&Scenario::named(scenario).manifest, ""));
    assert_eq!(without_cluster("story5-absent-no-default"), [Code::IgnoredVolume]);
    assert_eq!(without_cluster("story5-empty-with-default"), []);
}

#[test]
fn nothing_where_any_cluster_will_do() {
    assert_eq!(codes(&check(&workload("Deployment", "web", "replicas: 3", ""), "")), []);
}
