//! Many releases in one run.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use chartwright::Chart;
use chartwright_check::batch::{
    Batch, ChartSource, Defaults, Failure, Fleet, Inputs, LocalFiles, Outcome,
};
use chartwright_check::{Checker, Severity};
use tempfile::TempDir;

const TEMPLATE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}\n\
    {{ $_ := set .Values.seen .Release.Name 1 }}data: {size: {{ required \"no size\" .Values.size }}, seen: '{{ len .Values.seen }}'}";

/// Hands out one chart under any name but `absent`, and counts.
#[derive(Default)]
struct Shelf(AtomicUsize);

impl Inputs for Shelf {
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        self.0.fetch_add(1, Ordering::Relaxed);
        if source.reference == "absent" {
            return LocalFiles.chart(source);
        }
        let metadata = "apiVersion: v2\nname: app\nversion: 1.0.0";
        let files = [
            ("Chart.yaml", metadata),
            ("values.yaml", "{size: s, seen: {}}"),
            ("templates/map.yaml", TEMPLATE),
        ];
        Ok(Chart::from_files(files).unwrap())
    }
}

fn fleet(folder: &Path, text: &str) -> Fleet {
    Fleet::from_yaml(folder.join("fleet.yaml"), text, &Defaults::default()).unwrap()
}

fn numbered(count: usize) -> Fleet {
    let releases: String = (0..count)
        .map(|number| format!("- {{name: r{number}, chart: c{}}}\n", number % 2))
        .collect();
    fleet(Path::new(""), &format!("releases:\n{releases}"))
}

fn run(batch: &Batch, fleet: &Fleet, inputs: &impl Inputs) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let keep = |_: &_, outcome| {
        outcomes.push(outcome);
        Ok::<(), ()>(())
    };
    batch.run(fleet, inputs, keep).unwrap();
    outcomes
}

fn text(outcome: &Outcome) -> &str {
    str::from_utf8(outcome.result.as_ref().unwrap()).unwrap()
}

#[test]
fn releases_come_in_order_from_one_load_and_do_not_see_each_other() {
    let (mut batch, shelf) = (Batch::default(), Shelf::default());
    batch.jobs = 4.try_into().ok();
    let outcomes = run(&batch, &numbered(150), &shelf);
    for (number, outcome) in outcomes.iter().enumerate() {
        assert!(
            text(outcome).contains(&format!("name: r{number},"))
                && text(outcome).contains("seen: '1'")
        );
    }
    assert_eq!((outcomes.len(), shelf.0.into_inner()), (150, 2));
}

#[test]
fn settings_are_laid_over_the_defaults_and_paths_start_at_the_file() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("m.yaml"), "size: m").unwrap();
    let file = "\u{feff}defaults: {chart: c, namespace: dev, values: m.yaml}\r\nreleases:\r\n\
        - {name: a}\r\n- {name: b, namespace: prod, values: [{size: l}]}\r\n\
        - {name: c, values: {size: l}, set: size=xl, output: out/c.yaml}\r\n- {name: d, output: out/d}";
    let outcomes = run(&Batch::default(), &fleet(folder.path(), file), &Shelf::default());
    assert!(text(&outcomes[0]).contains("namespace: dev}\ndata: {size: m,"));
    assert!(text(&outcomes[1]).contains("namespace: prod}\ndata: {size: l,"));
    let written = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(written("out/c.yaml").contains("size: xl,") && text(&outcomes[2]).is_empty());
    assert!(written("out/d/app/templates/map.yaml").contains("name: d,"));
}

#[test]
fn a_failure_stops_no_other_release_and_keeps_the_old_output() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.yaml"), "old").unwrap();
    let file = "defaults: {chart: c}\nreleases: [{name: a, set: size=null, output: a.yaml}, {name: b, chart: absent}, \
        {name: c, values: absent.yaml}, {name: D}, {name: e}]";
    let outcomes = run(&Batch::default(), &fleet(folder.path(), file), &Shelf::default());
    assert_eq!(
        Vec::from_iter(outcomes.iter().map(Outcome::is_failure)),
        [true, true, true, true, false]
    );
    assert_eq!(fs::read_to_string(folder.path().join("a.yaml")).unwrap(), "old");
}

#[test]
fn a_checked_release_with_an_error_is_withheld() {
    let mut batch = Batch::default();
    batch.checker = Some(Checker::new());
    let file = "defaults: {chart: c}\nreleases: [{name: a, values: {size: 5}}, {name: b}]";
    let [faulty, sound] = &run(&batch, &fleet(Path::new(""), file), &Shelf::default())[..] else {
        panic!()
    };
    assert!(faulty.is_failure() && text(faulty).is_empty());
    assert!(!sound.is_failure() && text(sound).contains("name: b"));
}

#[test]
fn the_receiver_can_end_the_run() {
    let stopped =
        Batch::default().run(&numbered(500), &Shelf::default(), |entry, _| Err(entry.to_string()));
    assert_eq!(stopped, Err("r0".into()));
}

#[test]
fn shards_cover_the_fleet_once_whether_counted_from_zero_or_one() {
    for indexes in [[1, 2, 0], [1, 2, 3]] {
        let shards = indexes.map(|index| {
            let shard = numbered(7).shard(format!("{index}/3").parse().unwrap());
            Vec::from_iter(shard.entries().iter().map(|entry| entry.name())).join(" ")
        });
        assert_eq!(shards, ["r0 r3 r6", "r1 r4", "r2 r5"]);
    }
    for malformed in ["4/3", "0/0", "1", "-1/2", "a/b"] {
        assert!(malformed.parse::<chartwright_check::batch::Shard>().is_err(), "{malformed}");
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    let mut defaults = Defaults::default();
    defaults.output_folder = Some("out".into());
    for (text, expected) in [
        ("", "fleet.yaml is empty"),
        ("releases: a: b", "fleet.yaml:1: "),
        ("releases:\n  a: b", "fleet.yaml:2: `releases` must be a list"),
        ("releases: []\ndefault: {}", "fleet.yaml:2: unknown key `default`"),
        ("releases: []\ndefaults: [a]", "fleet.yaml:2: `defaults` must be a map"),
        ("releases:\n- name: a", "fleet.yaml:2: a release needs a `name` and a `chart`"),
        ("releases:\n- name: a\n  value: b", "fleet.yaml:3: unknown key `value`"),
        (
            "releases:\n- {name: a, chart: c, noHooks: maybe}",
            "fleet.yaml:2: `noHooks` must be true or false",
        ),
        ("releases:\n- {name: a, chart: c, namespace: ..}", "fleet.yaml:2: ../a is not below"),
        (
            "releases:\n- {name: a, chart: c}\n- {name: b, chart: c, output: ./out/default/a/}",
            "fleet.yaml:3: the release on line 2 also",
        ),
    ] {
        let error = Fleet::from_yaml("fleet.yaml", text, &defaults).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}

#[test]
fn a_values_file_is_read_within_the_limits() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("deep.yaml"), "a: [[[[[[1]]]]]]").unwrap();
    let fleet = fleet(folder.path(), "releases: [{name: a, chart: c, values: deep.yaml}]");
    let mut batch = Batch::default();
    assert!(!run(&batch, &fleet, &Shelf::default())[0].is_failure());
    batch.limits.data_depth = 4;
    let error = run(&batch, &fleet, &Shelf::default()).remove(0).result.unwrap_err();
    assert!(error.to_string().contains("deep.yaml"), "{error}");
}

#[test]
fn a_release_is_checked_with_its_own_hooks_and_apis() {
    let folder = TempDir::new().unwrap();
    let objects = "{apiVersion: v1, kind: ConfigMap, typo: 1,
  metadata: {name: a, annotations: {helm.sh/hook: test}}}
---
{apiVersion: storage.k8s.io/v1beta1, kind: VolumeAttributesClass, metadata: {name: a},
  driverName: a, parameters: {a: b}}";
    fs::create_dir(folder.path().join("templates")).unwrap();
    fs::write(folder.path().join("templates/a.yaml"), objects).unwrap();
    fs::write(folder.path().join("Chart.yaml"), "{apiVersion: v2, name: a, version: 1.0.0}")
        .unwrap();
    let file = "
defaults: {chart: ., kubeVersion: 1.31.0, apiVersions: storage.k8s.io/v1beta1}
releases:
  - {name: all}
  - {name: no-hooks, noHooks: true}
  - {name: no-tests, skipTests: true}
  - {name: no-api, noHooks: true, apiVersions: []}";
    let mut batch = Batch::default();
    batch.checker = Some(Checker::new());
    let outcomes = run(&batch, &fleet(folder.path(), file), &LocalFiles);
    let errors = outcomes.into_iter().map(|it| it.report.unwrap().count(Severity::Error));
    assert_eq!(Vec::from_iter(errors), [1, 0, 0, 1]);
}
