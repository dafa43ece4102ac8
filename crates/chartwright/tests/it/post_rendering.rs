//! What a post-renderer reads, and what is made of its answer.

use std::convert::Infallible;
use std::fs;

use chartwright::{ErrorKind, HelmVersion, Limits, Output, Release};
use serde_json::Value as Json;

use crate::chart;

/// What Helm 4.2.0 gave a post-renderer, and printed. One with no `answer` echoed its input.
const CASES: &str = include_str!("../../../../testdata/cases/post-renderers.jsonl");
const HOOK: &str = "kind: Job\nmetadata: {annotations: {helm.sh/hook: pre-install}}\n";

fn rewritten(output: Output<'_>, rewrite: impl FnOnce(&str) -> String) -> Output<'_> {
    let run = |input: &[u8]| Ok::<_, Infallible>(rewrite(str::from_utf8(input).unwrap()).into());
    output.post_render(run).unwrap()
}

fn text(output: &Output<'_>) -> String {
    String::from_utf8(output.to_bytes().unwrap()).unwrap()
}

fn release(template: &str, helm: HelmVersion) -> Release {
    chart(&[("templates/a.yaml", template)]).release("r").helm_version(helm).render().unwrap()
}

#[test]
fn input_and_output_are_those_of_helm_4() {
    assert!(CASES.lines().count() > 10);
    for case in CASES.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()) {
        let files = case["files"].as_object().unwrap().iter();
        let files = Vec::from_iter(files.map(|(name, text)| (&**name, text.as_str().unwrap())));
        let release = chart(&files).release("r").render().unwrap();
        let output = rewritten(release.output().include_crds(true), |input| {
            assert_eq!(input, case["input"], "{}", case["id"]);
            case["answer"].as_str().unwrap_or(input).to_owned()
        });
        let printed = output.to_bytes().ok().map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(printed.as_deref(), case["stdout"].as_str(), "{}", case["id"]);
    }
}

#[test]
fn hooks_are_left_out_after_the_post_renderer_has_seen_them() {
    let release = release(&format!("kind: Pod\n---\n{HOOK}"), HelmVersion::V4);
    let output = rewritten(release.output().no_hooks(true), |input| {
        assert!(input.contains("kind: Job"));
        input.into()
    });
    assert_eq!(text(&output), "---\n# Source: app/templates/a.yaml\nkind: Pod\n");
}

#[test]
fn annotations_behind_an_alias_are_kept() {
    let release = release("shared: &a {team: web}\nmetadata:\n  annotations: *a", HelmVersion::V4);
    let printed = text(&rewritten(release.output(), str::to_owned));
    let object = chartwright::Values::from_yaml(printed).unwrap();
    assert_eq!(object.get("metadata.annotations"), object.get("shared"));
}

#[test]
fn a_folder_gets_the_post_renderers_objects_and_loses_those_that_are_gone() {
    for (helm, added) in [
        (HelmVersion::V4, "generated-by-postrender-2.yaml"),
        (HelmVersion::V3, "app/templates/generated-by-postrender.yaml"),
    ] {
        let (release, folder) =
            (release(&format!("kind: Pod\n---\n{HOOK}"), helm), tempfile::tempdir().unwrap());
        let read = |name| fs::read_to_string(folder.path().join(name));
        let add = |input: &str| input.replace("Pod", "Service") + "---\nkind: Secret\n";
        rewritten(release.output(), add).write_to(&folder).unwrap();
        let written = read("app/templates/a.yaml").unwrap();
        assert!(written.contains("kind: Service") && written.contains("kind: Job"), "{written}");
        assert!(read(added).unwrap().contains("kind: Secret"));

        rewritten(release.output(), str::to_owned).write_to(&folder).unwrap();
        assert!(read(added).is_err());
    }
}

#[test]
fn nothing_is_written_for_an_answer_that_is_not_yaml_or_leaves_the_folder() {
    let (release, folder) = (release("kind: Pod", HelmVersion::V4), tempfile::tempdir().unwrap());
    for (from, to) in [("kind: Pod", "kind: ["), ("app/templates", "..")] {
        let output = rewritten(release.output(), |input| input.replace(from, to));
        assert!(output.write_to(folder.path().join("out")).is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

#[test]
fn the_answer_counts_against_the_limit_on_output() {
    let mut limits = Limits::default();
    limits.output = 1000;
    let chart = chart(&[("templates/a.yaml", "kind: Pod")]);
    let release = chart.release("r").limits(limits).render().unwrap();
    let output = rewritten(release.output(), |_| "---\nkind: Pod\n".repeat(200));
    assert_eq!(output.to_bytes().unwrap_err().kind(), ErrorKind::Limit);
}
