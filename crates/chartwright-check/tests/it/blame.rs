//! Each fault of a chart gives one finding, at the line that a person would edit.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chartwright::{Chart, Limits, Values};
use chartwright_check::{Checker, Cluster, Code, Fix, Report, Severity};
use serde::Deserialize;

pub(crate) const MARK: &str = " ◀";
pub(crate) const USER_VALUES: &str = "dev.yaml";

pub(crate) type Files = BTreeMap<String, String>;

/// See `testdata/blame/README.md`.
#[derive(Default)]
struct Case {
    title: String,
    files: Files,
    phrases: Vec<String>,
    place: Option<String>,
}

pub(crate) fn read(file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(file))
        .unwrap()
}

fn cases(file: &str) -> Vec<Case> {
    let (mut cases, mut path) = (Vec::<Case>::new(), String::new());
    for line in read(file).lines() {
        if let Some(title) = line.strip_prefix("=== ") {
            cases.push(Case { title: title.into(), ..Case::default() });
            continue;
        }
        let case = cases.last_mut().unwrap();
        if let Some(phrase) = line.strip_prefix("? ") {
            case.phrases.push(phrase.into());
        } else if let Some(name) = line.strip_prefix("--- ") {
            path = name.into();
        } else {
            let text = case.files.entry(path.clone()).or_default();
            *text += &format!("{}\n", line.trim_end_matches(MARK));
            if line.ends_with(MARK) {
                case.place = Some(format!("{path}:{}", text.lines().count()));
            }
        }
    }
    cases
}

/// `arguments` are pairs of `-f FILE` and `--set ASSIGNMENT`. The chart is in `folder`.
pub(crate) fn check(files: &Files, folder: &str, arguments: &[&str]) -> Report {
    let settings = || -> chartwright::Result<_> {
        let values = arguments.chunks(2).try_fold(Values::new(), |values, pair| match pair {
            ["-f", file] => values.yaml(*file, &files[*file]),
            _ => values.set(pair[1]),
        })?;
        let own = files.iter().filter(|(name, _)| !arguments.contains(&name.as_str()));
        let own = own.filter_map(|(name, text)| Some((name.strip_prefix(folder)?, text)));
        let release = Chart::from_files(own)?.release("r").values(values);
        Ok(release.kube_version("1.34.0".parse().unwrap()))
    };
    settings().map_or_else(|error| Report::from(&error), |it| Checker::new().release(&it))
}

pub(crate) fn places(report: &Report) -> Vec<String> {
    let faults = report.diagnostics().iter().filter(|it| it.severity != Severity::Note);
    let places = faults.map(|it| it.location.as_ref().map(|at| format!("{}:{}", at.file, at.line)));
    // The files of a chart in memory are shown under its name.
    let in_chart = |place: String| place.split_once('/').map_or(place.clone(), |it| it.1.into());
    places.map(Option::unwrap_or_default).map(in_chart).collect()
}

fn assert_blamed(file: &str) {
    let base = cases("blame/base.txt").remove(0).files;
    let (cases, mut misses) = (cases(file), Vec::new());
    for Case { title, files, phrases, place } in &cases {
        let mut arguments: Vec<_> = title.split(' ').skip(1).collect();
        if files.contains_key(USER_VALUES) {
            arguments.extend(["-f", USER_VALUES]);
        }
        let miss = ["\n", "\r\n"].into_iter().find_map(|line_end| {
            let files = base.iter().chain(files);
            let files = files.map(|(name, text)| (name.clone(), text.replace('\n', line_end)));
            let report = check(&files.collect(), "", &arguments);
            let text = report.to_text(false).replace("shop/", "");
            let is_right =
                places(&report) == place.as_slice() && phrases.iter().all(|it| text.contains(it));
            (!is_right).then(|| {
                format!("=== {title}, with {line_end:?}: wanted {place:?} {phrases:?}\n{text}")
            })
        });
        misses.extend(miss);
    }
    assert!(cases.len() > 10);
    assert!(misses.is_empty(), "{} of {}:\n{}", misses.len(), cases.len(), misses.join("\n"));
}

/// The files after a fix's edits.
fn edited(mut files: Files, fix: &Fix) -> Files {
    for edit in fix.edits.iter().rev() {
        let path = edit.location.file.trim_start_matches("shop/");
        files.get_mut(path).unwrap().replace_range(edit.bytes.clone(), &edit.replacement);
    }
    files
}

#[test]
fn the_edits_of_a_finding_cure_it() {
    let base = cases("blame/base.txt").remove(0).files;
    let all = ["syntax", "layout", "values", "execution", "traps", "containers", "strings"]
        .map(|it| cases(&format!("blame/{it}.txt")));
    let (mut cured, mut misses) = (0, Vec::new());
    for (Case { title, files, .. }, line_end) in
        all.iter().flatten().flat_map(|it| [(it, "\n"), (it, "\r\n")])
    {
        let mut arguments: Vec<_> = title.split(' ').skip(1).collect();
        arguments.extend(["-f", USER_VALUES].iter().filter(|_| files.contains_key(USER_VALUES)));
        let files = base.iter().chain(files);
        let files = Files::from_iter(
            files.map(|(name, text)| (name.clone(), text.replace('\n', line_end))),
        );
        let report = check(&files, "", &arguments);
        let Some(fix) = report.diagnostics().first().and_then(|it| it.fix.as_ref()) else {
            continue;
        };
        let after = check(&edited(files, fix), "", &arguments);
        // A case may have a second fault, which the first has hidden.
        let stays = [report.diagnostics()[0].code, Code::RenderFailed, Code::InvalidYaml];
        match after.diagnostics().iter().all(|it| !stays.contains(&it.code)) {
            true => cured += 1,
            false => misses.push(format!("=== {title}: {fix:?}\n{}", after.to_text(false))),
        }
    }
    assert!(misses.is_empty() && cured >= 100, "{cured} cured\n{}", misses.join("\n"));
}

#[test]
fn the_edits_of_a_finding_in_a_manifest_cure_it() {
    let sound = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  labels:\n    \"on\": \"1\"\nspec:\n  \
        containers:\n  - name: a\n    image: a\n    imagePullPolicy: Always\n    ports:\n    - containerPort: 80\n  \
        nodeSelector:\n    a: b\n";
    for (right, wrong, is_safe) in [
        ("\"1\"", "1", true),
        ("\"on\"", "on", true),
        (": 80", ": '80'", true),
        ("  nodeSelector:\n    a: b", "nodeSelector:\n  a: b", true),
        ("imagePullPolicy", "imagePulPolicy", false),
        ("Always", "always", false),
        ("kind: Pod", "kind: pod", false),
    ] {
        let text = sound.replace(right, wrong);
        let report = Checker::new().manifests([("a.yaml", &text)]);
        let fix = report.diagnostics()[0].fix.as_ref().expect(wrong);
        let files = edited([("a.yaml".to_owned(), text)].into(), fix);
        assert_eq!((files["a.yaml"].as_str(), fix.is_safe), (sound, is_safe), "{wrong}");
    }
}

#[test]
fn output_that_is_not_yaml() {
    assert_blamed("blame/syntax.txt");
}

#[test]
fn keys_out_of_place() {
    assert_blamed("blame/layout.txt");
}

#[test]
fn bad_values() {
    assert_blamed("blame/values.txt");
}

#[test]
fn renders_that_fail() {
    assert_blamed("blame/execution.txt");
}

#[test]
fn silent_traps() {
    assert_blamed("blame/traps.txt");
}

#[test]
fn containers_that_do_not_start() {
    assert_blamed("blame/containers.txt");
}

#[test]
fn faults_inside_strings() {
    assert_blamed("blame/strings.txt");
}

#[test]
fn recorded_cases() {
    #[derive(Deserialize)]
    struct Recorded {
        id: String,
        files: Files,
        args: Vec<String>,
        blame: Vec<String>,
    }
    let lines = read("cases/diagnostics.jsonl");
    for line in lines.lines() {
        let Recorded { id, mut files, args, blame } = serde_json::from_str(line).unwrap();
        let metadata = || "apiVersion: v2\nname: demo\nversion: 0.1.0".into();
        files.entry("chart/Chart.yaml".into()).or_insert_with(metadata);
        let report = check(&files, "chart/", &Vec::from_iter(args.iter().map(String::as_str)));
        let is_wanted =
            |place: &String| blame.iter().any(|it| it.trim_start_matches("chart/") == place);
        assert!(places(&report).first().is_some_and(is_wanted), "{id}:\n{}", report.to_text(false));
    }
    assert!(lines.lines().count() > 30);
}

#[test]
fn no_report_quotes_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata:\n  a: ";
    let variable = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    \
                    image: a\n    env: {{- toYaml .Values.env | nindent 4 }}";
    for (template, values) in [
        (&*format!("{secret}{{{{ .Values.a }}}}"), "a: hunter-4711"),
        (&format!("{secret}{{{{ .Values.a }}}}"), "a: 'x: 4711'"),
        (&format!("{secret}{{{{- toYaml .Values.a | nindent 4 }}}}"), "a: [4711]"),
        (&format!("{secret}{{{{ b64enc .Values.a }}}}"), "a: 4711"),
        (variable, "env: [{name: DB_PASSWORD, value: 4711}]"),
        ("", "pasword: 4711"),
        (
            &secret.replace("data:\n  a: ", "stringData:\n  version: v{{ .Values.a }}"),
            "{a: 4711.10, b: 1}",
        ),
        ("", "{a: 4711, b: 4711}"),
    ] {
        let metadata = "apiVersion: v2\nname: a\nversion: 1.0.0";
        let files =
            [("Chart.yaml", metadata), ("templates/a.yaml", template), (USER_VALUES, values)];
        let files = files.map(|(name, text)| (name.to_owned(), text.to_owned()));
        let report = check(&files.into(), "", &["-f", USER_VALUES, "--set", "other=4711"]);
        let text = report.to_text(false) + &report.to_json();
        assert!(!places(&report).is_empty() && !text.contains("4711"), "{text}");
    }
}

#[test]
fn a_pending_pod_is_blamed_on_the_values_that_keep_it_off_the_node() {
    let chart =
        Chart::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../charts/consul")).unwrap();
    let checker = Checker::new().cluster(Cluster::preset("minikube").unwrap());
    let values = Values::new().yaml(USER_VALUES, "server:\n  replicas: 2").unwrap();
    let report = checker.release(&chart.release("r").values(values));
    let text = report.to_text(false);
    let place = report.diagnostics()[0].location.as_ref().unwrap();
    let line =
        fs::read_to_string(&place.file).unwrap().lines().nth(place.line - 1).unwrap().to_owned();
    assert!(
        place.file.ends_with("values.yaml") && line.contains("requiredDuringScheduling"),
        "{text}"
    );
    assert!(text.contains("dev.yaml:2") && text.contains("server-statefulset.yaml"), "{text}");
}

#[test]
fn a_finding_that_cannot_be_traced_is_placed_in_the_output() {
    let template = "{{ range 90000 }}{{ if $.Values.a }}{{ end }}{{ end }}\n---\n\
                    apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndate: {}";
    let files =
        [("Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0"), ("templates/a.yaml", template)];
    let mut limits = Limits::default();
    limits.memory = 2 << 20;
    let report =
        Checker::new().release(&Chart::from_files(files).unwrap().release("r").limits(limits));
    let place = report.diagnostics()[0].location.as_ref().unwrap();
    assert_eq!((place.file.as_str(), place.line), ("output of a/templates/a.yaml", 6));
}
