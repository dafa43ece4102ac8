//! Each fault of a chart gives one finding, at the line that a person would edit.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chartwright::{Chart, Values};
use chartwright_check::{Checker, Report, Severity};
use serde::Deserialize;

const MARK: &str = " ◀";
const USER_VALUES: &str = "dev.yaml";

type Files = BTreeMap<String, String>;

/// See `testdata/blame/README.md`.
#[derive(Default)]
struct Case {
    title: String,
    files: Files,
    phrases: Vec<String>,
    place: Option<String>,
}

fn read(file: &str) -> String {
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
fn check(files: &Files, folder: &str, arguments: &[&str]) -> Report {
    let settings = || {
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

fn places(report: &Report) -> Vec<String> {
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
