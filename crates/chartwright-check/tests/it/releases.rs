//! Checking a chart.

use chartwright::Chart;
use chartwright_check::batch::{Defaults, Fleet};
use chartwright_check::{Checker, Cluster, Code, Report};

const METADATA: (&str, &str) = ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0");

fn check(files: &[(&str, &str)]) -> Report {
    let chart = Chart::from_files(files.iter().copied().chain([METADATA])).unwrap();
    Checker::new().release(&chart.release("r").kube_version("1.34.0".parse().unwrap()))
}

fn first_place(report: &Report) -> (Code, &str, usize) {
    let finding = &report.diagnostics()[0];
    let location = finding.location.as_ref().unwrap();
    (finding.code, location.file.rsplit('/').next().unwrap(), location.line)
}

#[test]
fn a_hook_is_checked_and_its_template_line_is_blamed() {
    let hook = "{{/* One.\nTwo. */ -}}\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n  \
                annotations: {helm.sh/hook: pre-install}\n  data: {}\n";
    let report = check(&[("templates/hook.yaml", hook)]);
    assert_eq!(first_place(&report), (Code::UnknownField, "hook.yaml", 8));
}

#[test]
fn the_crds_folder_defines_the_charts_own_resources() {
    let crd = include_str!("../../../../testdata/objects/crds.yaml");
    let widget =
        "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  size: 3\n";
    let report = check(&[("crds/widget.yaml", crd), ("templates/widget.yaml", widget)]);
    assert_eq!(first_place(&report), (Code::InvalidValue, "widget.yaml", 5));
}

#[test]
fn a_failure_to_render_is_a_finding() {
    let report = check(&[("templates/a.yaml", "a: b\nc: {{ .Values.absent.key }}")]);
    assert_eq!(first_place(&report), (Code::RenderFailed, "a.yaml", 2));
}

#[test]
fn lines_that_end_in_cr_alone_are_named_as_the_cause_of_a_wrong_number() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndat: {}\n";
    for (end, is_miscounted) in [("\r", true), ("\r\n", false)] {
        let saved = |text: &str| text.replace('\n', end);
        let texts = [
            Checker::new().manifests([("m.yaml", &*saved(map))]).to_text(false),
            check(&[("templates/map.yaml", &saved(map))]).to_text(false),
            check(&[("templates/a.yaml", &saved("a: b\nc: {{ .Values.a.b }}"))]).to_text(false),
            check(&[("values.yaml", &saved("password: 4711\non: 1\n"))]).to_text(false),
            Cluster::from_yaml(saved("a: b\nkind: Config\n")).unwrap_err().to_string(),
            Fleet::from_yaml("f.yaml", saved("releases: []\nb: c\n"), &Defaults::default())
                .unwrap_err()
                .to_string(),
        ];
        for text in texts {
            assert_eq!(text.contains("end in CR alone"), is_miscounted, "{text}");
            assert!(!text.contains("4711"), "{text}");
        }
    }
}
