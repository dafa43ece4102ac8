//! What both Helms did with each pair of charts in `testdata/updates`, on Kubernetes 1.34.

use std::fs;
use std::path::Path;

use chartwright_kube::update::{Method, Options, Problem};
use serde_json::Value;

use super::Files;

/// An apply refuses bytes that are written as a list of numbers. A patch removes an entry of a map
/// that is null on both sides, which the install had stored as a zero.
const KNOWN_MISSES: [&str; 3] = [
    "to configmap binaryData #6",
    "unchanged deployment spec template spec containers 0 resources #30",
    "unchanged secret data a = null",
];

fn side(case: &Value, folder: &str) -> Files {
    let files = case["files"].as_object().unwrap().iter();
    let files = files.filter(|(path, _)| path.starts_with(folder) && !path.ends_with("Chart.yaml"));
    Files::new(&Vec::from_iter(files.map(|(path, text)| (path.as_str(), text.as_str().unwrap()))))
}

fn disagreement(case: &Value, helm: &str) -> Option<String> {
    let has = |flag: &str| case["new_args"].as_array().is_some_and(|it| it.contains(&flag.into()));
    let real = case.get(helm)?;
    let options = Options {
        method: if helm == "helm3" { Method::ThreeWayPatch } else { Method::ServerSideApply },
        is_helm3: helm == "helm3",
        force: has("--force"),
        take_ownership: has("--take-ownership"),
        no_hooks: has("--no-hooks"),
        release: "r",
        ..Options::default()
    };
    let (old, new) = (side(case, "old/"), side(case, "new/"));
    let upgrade = old.to(&new, options);
    let found = upgrade.findings();
    let first = |is_wanted: fn(Problem) -> bool| {
        found.iter().find(|it| is_wanted(it.finding.code)).map(|it| &it.finding.message)
    };
    let refusal = first(Problem::is_refusal);
    let loss = first(|it| matches!(it, Problem::DataDestroyed | Problem::DataStranded));
    let loses = real.get("loses").or(case.get("loses")).and_then(Value::as_array);
    let is_found = |problem| found.iter().any(|it| it.finding.code == problem);
    // Where another cluster could answer otherwise, a warning will do. Copies do not say where.
    let may_depend = case.get("depends_on").is_some() || loses.is_none();
    // Each new copy has an annotation of its own.
    let changes = upgrade.changes();
    let mut fields =
        changes.iter().flat_map(|it| &it.fields).filter(|it| !it.path.starts_with("metadata"));
    let field = fields.next().map(|it| &it.path);
    let fault = match (real["accepted"] == true, refusal) {
        (true, Some(refusal)) => format!("accepted, yet: {refusal}"),
        (true, None) if loses.is_some_and(|it| it.is_empty() == loss.is_some()) => {
            format!("loses {loses:?}, yet: {loss:?}")
        }
        (true, None) if real["changes"] == true && field.is_none() => "changes unseen".to_owned(),
        (false, None) if !(may_depend && is_found(Problem::MayBeRefused)) => {
            format!("missed: {}", real["error"])
        }
        _ => return None,
    };
    Some(format!("{} with {helm}: {fault}", case["id"]))
}

fn agrees_with(file: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/updates").join(file);
    let (text, mut faults) = (fs::read_to_string(path).unwrap(), Vec::new());
    let cases = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    for case in cases.filter(|case| !KNOWN_MISSES.iter().any(|id| case["id"] == *id)) {
        faults.extend(["helm3", "helm4"].into_iter().filter_map(|helm| disagreement(&case, helm)));
    }
    assert!(!text.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn written_cases() {
    agrees_with("cases.jsonl");
}

#[test]
fn changed_copies_of_the_seeds() {
    agrees_with("copies.jsonl");
}
