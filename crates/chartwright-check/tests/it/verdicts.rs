//! Agreement with verdicts recorded from real API servers: on refusal, and on the field at fault.

use std::fs;
use std::path::Path;

use chartwright_check::{Checker, Code, Diagnostic, Report, Severity};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    id: String,
    manifest: String,
    valid: bool,
    /// The start of the server's message.
    server: String,
    /// The minor version of the server, unless it is 34.
    minor: Option<u64>,
}

/// The fields that a message names in full. Some messages, such as those on quantities, name none.
fn fields_in(message: &str) -> Vec<&str> {
    let unknown = message.split("unknown field \"").skip(1).filter_map(|it| it.split_once('"'));
    let invalid = message.split_once(" is invalid: ").into_iter().flat_map(|(_, causes)| {
        let causes = causes.trim_start_matches('[').split(", ");
        causes
            .filter_map(|cause| cause.split_once(": "))
            .filter(|(_, why)| why.starts_with(char::is_uppercase))
    });
    unknown
        .chain(invalid)
        .map(|(path, _)| path)
        .filter(|path| !path.contains([' ', '<', '}']))
        .collect()
}

/// The keys of a path, each with its index if it has one.
fn steps(path: &str) -> Vec<(&str, Option<usize>)> {
    let mut steps: Vec<(&str, _)> = Vec::new();
    for step in path.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        match (step.parse(), steps.last_mut()) {
            (Ok(index), Some(last)) => last.1 = Some(index),
            _ => steps.push((step, None)),
        }
    }
    steps
}

/// The server often names only a list or a map, and leaves indexes out. Where all of a map or an
/// item is missing or unwanted, it names a field inside.
fn agrees(finding: &Diagnostic, servers: &str) -> bool {
    let (ours, servers) = (steps(finding.field.as_deref().unwrap_or_default()), steps(servers));
    let is_whole =
        matches!(finding.code, Code::MissingField | Code::ConflictingFields | Code::DuplicateValue);
    (ours.len() >= servers.len() || is_whole && !ours.is_empty())
        && ours.iter().zip(&servers).all(|(ours, servers)| {
            ours.0.eq_ignore_ascii_case(servers.0)
                && ours.1.zip(servers.1).is_none_or(|(ours, servers)| ours == servers)
        })
}

fn names_a_field_of(report: &Report, fields: &[&str]) -> bool {
    let table = include_str!("../../../../testdata/objects/server-paths.txt").lines();
    let table = table.filter(|line| !line.starts_with('#')).filter_map(|it| it.split_once(' '));
    let mut paths = Vec::new();
    for field in fields {
        let keys = Vec::from_iter(steps(field).into_iter().map(|(key, _)| key)).join(".");
        let known = table.clone().filter(|(servers, _)| keys.contains(servers));
        paths.extend(known.map(|(servers, ours)| keys.replacen(servers, ours, 1)));
        paths.push(field.to_string());
    }
    let mut errors = report.diagnostics().iter().filter(|it| it.severity == Severity::Error);
    // Two objects with no `---` between them have no field at fault.
    errors.any(|it| it.code == Code::DuplicateKey || paths.iter().any(|path| agrees(it, path)))
}

fn assert_agreement(file: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(file);
    let cases = fs::read_to_string(path).unwrap();
    let crds = include_str!("../../../../testdata/objects/crds.yaml");
    let checker = Checker::new().crds("crds.yaml", crds);
    // The answers are those of a dry run, which these pass.
    let checker = checker.allow(Code::InstallFails).allow(Code::PodsRefused);
    let (mut disagreements, mut with_fields) = (Vec::new(), 0);
    for line in cases.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let checker = checker
            .clone()
            .kube_version(format!("1.{}", case.minor.unwrap_or(34)).parse().unwrap());
        let report = checker.manifests([(case.id.as_str(), case.manifest.as_str())]);
        let fields = fields_in(&case.server);
        with_fields += usize::from(!fields.is_empty());
        if report.has_errors() == case.valid
            || !fields.is_empty() && !names_a_field_of(&report, &fields)
        {
            disagreements.push(format!("{}: {}\n{}", case.id, case.server, report.to_text(false)));
        }
    }
    assert!(cases.lines().count() > 100 && with_fields > 50);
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
