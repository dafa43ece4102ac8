//! Every case in `testdata/cases` that holds Helm's answers, under both Helms.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{fs, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value as Json;

const MINIMAL_CHART: &str = "apiVersion: v2\nname: demo\nversion: 0.1.0\n";
/// The answers were recorded for this version, unless a case names its own.
const KUBE_VERSION: &str = "1.34.0";

#[test]
fn helms_answers_are_ours() {
    let cases = read_cases();
    assert!(cases.len() > 1000, "only {} cases were found", cases.len());
    let workers = thread::available_parallelism().map_or(1, usize::from);
    let faults: Vec<String> = thread::scope(|scope| {
        let shares: Vec<_> = cases
            .chunks(cases.len().div_ceil(workers))
            .map(|share| scope.spawn(|| share.iter().flat_map(faults).collect::<Vec<_>>()))
            .collect();
        shares.into_iter().flat_map(|share| share.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{} answers differ:\n\n{}", faults.len(), faults.join("\n\n"));
}

fn read_cases() -> Vec<Json> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/cases");
    let mut cases = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let all = serde_json::Deserializer::from_str(&text).into_iter::<Json>();
        cases.extend(all.map(Result::unwrap).filter(|case| case.get("helm4").is_some()));
    }
    cases
}

fn faults(case: &Json) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    write_file(folder.path(), "chart/Chart.yaml", &MINIMAL_CHART.into());
    for (name, content) in case["files"].as_object().unwrap() {
        write_file(folder.path(), name, content);
    }
    let fault_under = |helm| {
        let fault = fault(case, helm, &render(case, helm, folder.path()))?;
        Some(format!("{} under Helm {helm}: {fault}", case["id"]))
    };
    ["3", "4"].into_iter().filter_map(fault_under).collect()
}

fn write_file(folder: &Path, name: &str, content: &Json) {
    let bytes = match content.as_str() {
        Some(text) => text.into(),
        None => BASE64_STANDARD.decode(content["base64"].as_str().unwrap()).unwrap(),
    };
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn render(case: &Json, helm: &str, folder: &Path) -> Output {
    let arguments = case["args"].as_array().into_iter().flatten();
    Command::new(env!("CARGO_BIN_EXE_render"))
        .args(["template", "r", "chart", "--helm-version", helm, "--kube-version", KUBE_VERSION])
        .args(arguments.map(|argument| argument.as_str().unwrap()))
        .current_dir(folder)
        .env("TZ", "UTC")
        .env_remove("HELM_NAMESPACE")
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::null())
        .output()
        .unwrap()
}

fn fault(case: &Json, helm: &str, output: &Output) -> Option<String> {
    // Where Helm 4 loses or refuses good input, Helm 3's answer holds for both.
    let follows_helm3 = helm == "3" || case.get("deviation").is_some();
    let answer = case.get("helm3").filter(|_| follows_helm3).unwrap_or(&case["helm4"]);
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let says = case["says"].as_str().unwrap_or_default();
    match (answer["stdout"].as_str(), output.status.code()) {
        (Some(expected), Some(0)) if stdout == expected => None,
        (Some(expected), Some(0)) => Some(format!("expected\n{expected}\nbut got\n{stdout}")),
        (None, Some(1)) if stdout.is_empty() && !stderr.is_empty() && stderr.contains(says) => None,
        (_, status) => Some(format!("expected {answer}, but got status {status:?} and\n{stderr}")),
    }
}
