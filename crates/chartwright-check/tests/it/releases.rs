//! Checking a chart.

use chartwright::Chart;
use chartwright_check::{Checker, Code, Report};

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
