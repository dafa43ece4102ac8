//! Scenarios that the scheduler and controllers of Kubernetes 1.34 decided.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chartwright_check::{Checker, Cluster, Code, Report};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Scenario {
    id: String,
    cluster: String,
    pub manifest: String,
    pending_pods: BTreeMap<String, u64>,
    claims: BTreeMap<String, String>,
}

impl Scenario {
    fn all(file: &str) -> Vec<Scenario> {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(file);
        let lines = fs::read_to_string(path).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn named(id: &str) -> Scenario {
        let mut all =
            ["cases/placement.jsonl", "placement/rules.jsonl"].into_iter().flat_map(Scenario::all);
        all.find(|scenario| scenario.id == id).expect(id)
    }

    pub fn check(&self) -> Report {
        let cluster = Cluster::from_yaml(&self.cluster).expect(&self.id);
        Checker::new()
            .kube_version("1.34".parse().unwrap())
            .cluster(cluster)
            .manifests([("m.yaml", self.manifest.as_str())])
    }

    fn disagreement(&self) -> Option<String> {
        let report = self.check();
        let placement = report.placement().unwrap();
        let claims =
            placement.claims.iter().map(|(name, binding)| (name.clone(), binding.to_string()));
        let ours = (&placement.pending_pods, &claims.collect());
        let theirs = (&self.pending_pods, &self.claims);
        let causes = [
            Code::UnschedulablePod,
            Code::UnboundClaim,
            Code::MissingClaim,
            Code::OrderDependent,
            Code::HeldPod,
        ];
        let is_explained =
            report.diagnostics().iter().any(|finding| causes.contains(&finding.code));
        let is_pending = self.pending_pods.values().any(|count| *count > 0);
        (ours != theirs || is_pending && !is_explained)
            .then(|| format!("{}: {ours:?}, not {theirs:?}\n{}", self.id, report.to_text(false)))
    }
}

fn assert_agreement(file: &str) {
    let scenarios = Scenario::all(file);
    let disagreements: Vec<_> = scenarios.iter().filter_map(Scenario::disagreement).collect();
    assert!(scenarios.len() > 50);
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn samples() {
    assert_agreement("cases/placement.jsonl");
}

#[test]
fn one_rule_at_a_time() {
    assert_agreement("placement/rules.jsonl");
}

#[test]
fn rules_mixed_at_random() {
    assert_agreement("placement/mixed.jsonl");
}
