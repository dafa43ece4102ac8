//! Broken charts, with the worst level that each Helm's `lint` reported for them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chartwright::{Chart, HelmVersion};
use chartwright_check::lint::{Level, Linter};
use serde::Deserialize;
use tempfile::TempDir;

const CASES: &str = include_str!("../../../../testdata/lint/verdicts.jsonl");
const SOUND_CHART: [(&str, &str); 3] = [
    ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\nicon: https://example.test/i.png\n"),
    ("values.yaml", ""),
    ("templates/a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"),
];

#[derive(Deserialize)]
struct Case {
    id: String,
    helm3: String,
    helm4: String,
    #[serde(default)]
    args: Vec<String>,
    /// Changes to the sound chart. Null removes a file.
    files: BTreeMap<String, Option<String>>,
}

fn chart_with<'a>(changes: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut files = BTreeMap::from(SOUND_CHART.map(|(name, text)| (name, Some(text))));
    files.extend(changes);
    for (name, text) in files {
        let (path, Some(text)) = (folder.path().join(name), text) else {
            continue;
        };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn linter(helm: HelmVersion, args: &[String]) -> Linter {
    let mut linter = Linter::default();
    linter.helm_version = helm;
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        [] => {}
        ["--set", text] => linter.values = linter.values.set(text).unwrap(),
        ["--kube-version", text] => linter.kube_version = Some(text.parse().unwrap()),
        ["--skip-schema-validation"] => linter.skip_schema_validation = true,
        _ => panic!("unknown flags {args:?}"),
    }
    linter
}

fn messages(chart: &Path) -> Vec<String> {
    let outcome = Linter::default().lint(chart);
    outcome.messages.iter().map(ToString::to_string).collect()
}

#[test]
fn verdicts_are_those_of_both_helms() {
    let mut disagreements = Vec::new();
    for case in CASES.lines().map(|line| serde_json::from_str::<Case>(line).unwrap()) {
        let chart =
            chart_with(case.files.iter().map(|(name, text)| (name.as_str(), text.as_deref())));
        for (helm, expected) in [(HelmVersion::V3, &case.helm3), (HelmVersion::V4, &case.helm4)] {
            let outcome = linter(helm, &case.args).lint(chart.path());
            let verdict = match outcome.worst() {
                Some(Level::Error) => "error",
                Some(Level::Warning) => "warning",
                _ => "pass",
            };
            if verdict != expected {
                disagreements
                    .push(format!("{} in {helm:?}: not {expected} but {outcome:?}", case.id));
            }
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn messages_name_the_file_and_the_line_in_a_folder_and_in_an_archive() {
    let chart = chart_with([
        ("Chart.yaml", Some("apiVersion: v2\nname: app\nversion: 1.0.0\nappVersion: 1.5\n")),
        ("templates/a.yaml", Some("kind: A\n---\nkind: B\nname: a: b\n")),
    ]);
    let found = messages(chart.path());
    assert_eq!(
        found[0],
        "[ERROR] Chart.yaml: line 4: appVersion should be of type string: put it in quotes"
    );
    assert_eq!(found[1], "[INFO] Chart.yaml: icon is recommended");
    assert!(
        found[2]
            .starts_with("[ERROR] templates/a.yaml: unable to parse YAML: in the output, line 4: "),
        "{found:?}"
    );

    let archive = Chart::load(chart.path()).unwrap().package().write_to(chart.path()).unwrap();
    assert_eq!(messages(&archive), found);
}

#[test]
fn subcharts_are_found_at_any_depth() {
    let metadata = Some(SOUND_CHART[0].1);
    let chart =
        chart_with([("charts/a/Chart.yaml", metadata), ("charts/a/charts/b/Chart.yaml", metadata)]);
    assert_eq!(
        Linter::default().subcharts(chart.path()),
        ["charts/a", "charts/a/charts/b"].map(|path| chart.path().join(path))
    );
}
