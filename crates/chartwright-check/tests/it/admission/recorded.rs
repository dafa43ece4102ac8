//! Agreement with verdicts recorded from a real API server.

use chartwright_check::{Code, Report};
use serde::Deserialize;

use super::{codes, in_cluster, policy};

#[derive(Deserialize)]
struct Case {
    id: String,
    cluster: String,
    manifest: String,
    valid: bool,
    warns: Option<bool>,
    server: String,
}

/// The cases whose refusal is only noted.
fn noted_cases(lines: &str) -> Vec<String> {
    let mut noted = Vec::new();
    for line in lines.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let report = in_cluster(&case.cluster).manifests([("m.yaml", case.manifest.as_str())]);
        let has = |code| codes(&report).contains(&code);
        let said = format!("{}: {}\n{}", case.id, case.server, report.to_text(false));
        if !case.valid && !report.has_errors() && has(Code::UncheckedPolicy) {
            noted.push(case.id);
            continue;
        }
        assert_eq!(report.has_errors(), !case.valid, "{said}");
        if let Some(warns) = case.warns.filter(|_| case.valid) {
            assert_eq!(has(Code::AdmissionWarning), warns, "{said}");
        }
    }
    assert!(lines.lines().count() > 100);
    noted
}

#[test]
fn sample_cases() {
    assert_eq!(noted_cases(include_str!("../../../../../testdata/cases/admission.jsonl")), [""; 0]);
}

#[test]
fn rules_as_organisations_write_them() {
    let noted = noted_cases(include_str!("../../../../../testdata/admission/cases.jsonl"));
    assert_eq!(noted, ["only-headless-allocated", "status-create"]);
}

/// `None` if the expression was not evaluated.
fn verdict(report: &Report) -> Option<&'static str> {
    match report.diagnostics().iter().find(|it| it.code == Code::PolicyDenied) {
        Some(refusal) if refusal.message.ends_with("is false") => Some("false"),
        Some(_) => Some("error"),
        None => (!codes(report).contains(&Code::UncheckedPolicy)).then_some("true"),
    }
}

#[test]
fn expressions_of_every_library() {
    let subject = include_str!("../../../../../testdata/admission/subject.yaml");
    let lines = include_str!("../../../../../testdata/admission/expressions.tsv").lines();
    let (mut wrong, mut noted) = (Vec::new(), Vec::new());
    // The server does not take a policy whose types are wrong, so there is no verdict.
    for line in lines.filter(|it| !it.starts_with("invalid")) {
        let (recorded, expression) = line.split_once('\t').unwrap();
        let checker = in_cluster(&policy("deployments", expression));
        match verdict(&checker.manifests([("m.yaml", subject)])) {
            Some(ours) if ours != recorded => wrong.push(line),
            Some(_) => {}
            None => noted.push(line),
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(noted.len(), 14, "{noted:#?}");
}
