//! Agreement with verdicts recorded from real API servers.

use std::fs;
use std::path::Path;

use chartwright_check::{Checker, Code};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    id: String,
    manifest: String,
    valid: bool,
    server: String,
    /// The minor version of the server, unless it is 34.
    minor: Option<u64>,
}

fn assert_agreement(file: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(file);
    let cases = fs::read_to_string(path).unwrap();
    let crds = include_str!("../../../../testdata/objects/crds.yaml");
    let checker = Checker::new().crds("crds.yaml", crds);
    // The answers are those of a dry run, which these pass.
    let checker = checker.allow(Code::InstallFails).allow(Code::PodsRefused);
    let mut disagreements = Vec::new();
    for line in cases.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let checker = checker
            .clone()
            .kube_version(format!("1.{}", case.minor.unwrap_or(34)).parse().unwrap());
        let report = checker.manifests([(case.id.as_str(), case.manifest.as_str())]);
        if report.has_errors() == case.valid {
            disagreements.push(format!("{}: {}\n{}", case.id, case.server, report.to_text(false)));
        }
    }
    assert!(cases.lines().count() > 100);
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn sample_objects() {
    assert_agreement("cases/objects.jsonl");
}

#[test]
fn changed_seeds() {
    assert_agreement("objects/recorded.jsonl");
}

#[test]
fn where_older_servers_differ() {
    assert_agreement("objects/older-servers.jsonl");
}
