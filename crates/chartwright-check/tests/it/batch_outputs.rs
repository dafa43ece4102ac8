//! A batch loses neither files nor parts of the batch file.

use std::fs;

use chartwright_check::batch::{Batch, Defaults, Fleet, LocalFiles};
use tempfile::TempDir;

const FILES: [(&str, &str); 8] = [
    ("web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
    ("web/values.yaml", "a: 1"),
    ("web/files/data.yaml", "a: 2"),
    ("web/templates/a.yaml", "a: {{ .Values.a }}"),
    ("db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}"),
    ("db/templates/a.yaml", "b: 1"),
    ("shop.yaml", "a: 3"),
    ("fleet.yaml", "releases: []"),
];

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in FILES {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The failures of one shard.
fn run(folder: &TempDir, text: &str, shard: &str) -> Vec<String> {
    let fleet = Fleet::from_yaml(folder.path().join("fleet.yaml"), text, &Defaults::default());
    let (fleet, mut failures) = (fleet.unwrap().shard(shard.parse().unwrap()), Vec::new());
    let finished = Batch::default().run(&fleet, &LocalFiles, |_, outcome| {
        failures.extend(outcome.result.err().map(|error| error.to_string()));
        Ok::<(), ()>(())
    });
    finished.map(|()| failures).unwrap()
}

fn refusal(text: &str) -> String {
    Fleet::from_yaml("f.yaml", text, &Defaults::default()).unwrap_err().to_string()
}

#[test]
fn no_output_replaces_an_input_even_of_another_shard() {
    let folder = project();
    for output in [
        "shop.yaml",
        "new/../shop.yaml",
        "fleet.yaml",
        "web/values.yaml",
        "web/files/data.yaml",
        "web/templates/new.yaml",
        ".",
    ] {
        let text = format!(
            "releases: [{{name: a, chart: db, output: {output}}}, {{name: b, chart: web, values: shop.yaml}}]"
        );
        let failures = run(&folder, &text, "1/2");
        assert!(failures.len() == 1 && failures[0].starts_with("will not write"), "{output}");
    }
    for (name, text) in FILES {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}

#[test]
fn no_output_replaces_another() {
    let two = |first: &str, second: &str| {
        format!(
            "releases:\n- {{name: a, chart: web, output: {first}}}\n- {{name: b, chart: db, output: {second}}}"
        )
    };
    assert!(refusal(&two("out/a.yaml", "out/x/../a.yaml")).contains("line 2 also writes"));
    let folder = project();
    let failures = run(&folder, &two("out", "out/web/templates/a.yaml"), "1/1");
    assert!(failures.len() == 1 && failures[0].contains("release on line 3"), "{failures:?}");
    assert_eq!(run(&folder, &two("all", "all/b"), "1/1"), [""; 0]);
    assert_eq!(run(&folder, &two("all", "all/b"), "1/2"), [""; 0]);
    assert!(folder.path().join("all/b/db/templates/a.yaml").exists());
}

#[test]
fn the_files_of_a_releases_earlier_chart_are_removed() {
    let folder = project();
    for chart in ["web", "db"] {
        run(&folder, &format!("releases: [{{name: a, chart: {chart}, output: out}}]"), "1/1");
    }
    assert!(folder.path().join("out/db").exists() && !folder.path().join("out/web").exists());
}

#[test]
fn a_key_that_would_be_lost_is_refused() {
    for (text, expected) in [
        ("releases: []\nreleases: []", "f.yaml:2: the key `releases` is written twice"),
        ("releases:\n- name: a\n  chart: c\n  name: b", "f.yaml:4: the key `name`"),
        ("releases: []\ndefaults: {values: [{a: {b: 1, 'b': 2}}]}", "f.yaml:2: the key `b`"),
        ("releases: []\n---\nreleases: []\nreleases: []", "f.yaml:4: the key `releases`"),
        ("releases:\n- &a {name: a, chart: c}\n- {name: b, <<: *a}", "f.yaml:3: `<<` would"),
    ] {
        assert!(refusal(text).starts_with(expected), "{}", refusal(text));
    }
}

#[test]
fn every_document_is_read_and_a_merge_may_be_overridden() {
    let text = "releases: [&a {name: a, chart: c}, {<<: *a, name: b}]\n---\n- {name: c, chart: c}";
    let fleet = Fleet::from_yaml("f.yaml", text, &Defaults::default()).unwrap();
    assert_eq!(Vec::from_iter(fleet.entries().iter().map(|it| it.name())), ["a", "b", "c"]);
}

#[test]
fn debug_output_shows_no_value_and_no_credential() {
    let text = "- {name: a, chart: 'oci://u:MARK@h/c', repo: 'https://u:MARK@h', set: a=MARK,
        values: [{a: MARK}, 'https://u:MARK@h/v.yaml?t=MARK']}";
    let fleet = Fleet::from_yaml("f.yaml", text, &Defaults::default()).unwrap();
    assert!(!format!("{fleet:?}").contains("MARK"));
}
