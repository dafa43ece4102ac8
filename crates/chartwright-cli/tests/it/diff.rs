//! `render diff`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::project::Project;

fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(name)
}

/// Whether the upgrade is accepted and, if it is, whether it loses data.
fn verdict(project: &Project, arguments: &str) -> Option<bool> {
    let (status, output, errors) = project.run(&format!("{arguments} --output json"));
    let report: Value = serde_json::from_str(&output).expect(&errors);
    let findings = || report["diagnostics"].as_array().unwrap().iter();
    let errors = || findings().filter(|it| it["severity"] == "error");
    assert_eq!(status, i32::from(errors().next().is_some()), "{output}");
    assert!(findings().all(|it| it["code"] != "bad-input"), "{output}");
    errors()
        .all(|it| it["code"] == "data-loss")
        .then(|| findings().any(|it| it["code"] == "data-loss"))
}

#[test]
fn real_upgrades_are_predicted() {
    let mut wrong = Vec::new();
    for line in fs::read_to_string(testdata("upgrades/cases.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        if case.get("depends_on").is_some() {
            continue;
        }
        let project = Project::new();
        for (name, text) in case["files"].as_object().unwrap() {
            project.write(name, text.as_str().unwrap());
        }
        let flags = |key: &str| -> String {
            case[key]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!(" {}", it.as_str().unwrap()))
                .collect()
        };
        let (old, new) = (flags("old_args").replace("--set", "--old-set"), flags("new_args"));
        for helm in [3, 4] {
            let real = &case[format!("helm{helm}")];
            let loses = real.get("loses").unwrap_or(&case["loses"]).as_array().unwrap();
            let arguments = format!(
                "diff r old new --old-values old.yaml{old} -f new.yaml{new} --kube-version 1.34.0 --helm-version {helm}"
            );
            if verdict(&project, &arguments)
                != (real["accepted"] == true).then_some(!loses.is_empty())
            {
                wrong.push(format!("{} with Helm {helm}", case["id"]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A folder with the Secrets of two real releases, and the chart and values that they were made of.
fn with_releases() -> Project {
    let (project, root) = (Project::new(), testdata("upgrades/releases"));
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|it| it.unwrap().path())),
            Err(_) => {
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
                project.write(name, &fs::read_to_string(&path).unwrap());
            }
        }
    }
    project
}

#[test]
fn a_secret_gives_the_name_the_values_the_revision_and_the_method() {
    let project = with_releases();
    for file in ["helm3.yaml", "helm4.yaml"] {
        let report: Value =
            serde_json::from_str(&project.prints(&format!("diff {file} chart -o json"))).unwrap();
        let changes = report["changes"].as_array().unwrap().iter();
        let changes = BTreeMap::from_iter(
            changes.map(|it| (it["object"].as_str().unwrap(), &it["fields"][0]["new"])),
        );
        assert_eq!(changes, BTreeMap::from([("ConfigMap/r-revision", &"2".into())]));
        assert_eq!(verdict(&project, &format!("diff {file} chart --set replicas=2")), None);
        assert_eq!(
            verdict(&project, &format!("diff {file} chart --set replicas=2 --reuse-values")),
            Some(false)
        );
    }
    // Server-side apply does not go with `--force`.
    let is_applied =
        |file| project.run(&format!("diff {file} chart --force")).1.contains("--server-side");
    assert_eq!(["helm3.yaml", "helm4.yaml"].map(is_applied), [false, true]);
}

#[test]
fn a_manifest_can_come_through_a_pipe_and_exit_code_tells_of_changes() {
    let project = with_releases();
    let manifest = project.prints("template r chart --no-hooks");
    let status = |flags: &str| {
        let mut child = project.render(&format!("diff r - chart{flags}")).spawn().unwrap();
        child.stdin.take().unwrap().write_all(manifest.as_bytes()).unwrap();
        child.wait_with_output().unwrap().status.code().unwrap()
    };
    let flags = [" --exit-code", " --set replicas=2", " --set replicas=2 --exit-code"];
    assert_eq!(flags.map(status), [0, 0, 1]);
}

#[test]
fn bad_input_is_a_finding_that_says_where() {
    let project = with_releases();
    project
        .write("both.yaml", &["helm3.yaml", "helm4.yaml"].map(|it| project.read(it)).join("---\n"));
    project.write("cut.yaml", &project.read("helm4.yaml").replace("release: SDRz", "release: "));
    project.write("manifest.yaml", &project.prints("template r chart"));
    for (arguments, words) in [
        ("chart", "give two charts"),
        ("absent chart", "the old side does not load"),
        ("chart absent", "the new side does not load"),
        ("chart chart --old-values absent.yaml", "the old side does not load"),
        ("values.yaml chart", "values.yaml:1: this is neither a chart"),
        ("cut.yaml chart", "is not a release of Helm's"),
        ("both.yaml chart", "name one"),
        ("other helm4.yaml chart", "no release `other`, only `r`"),
        ("helm4.yaml chart -n dev", "the release `r` in the namespace `helm4`"),
        ("helm4.yaml chart --old-set a=b", "rendered already"),
        ("r manifest.yaml chart --reuse-values", "needs the old chart's defaults"),
        ("chart chart --helm-version 3 --server-side true", "Helm 3 has no"),
    ] {
        let (status, output, _) = project.run(&format!("diff {arguments}"));
        assert!(status == 1 && output.contains(words), "{arguments}: {output}");
    }
}
