//! The caller's own rules.

use chartwright::{Chart, Values};
use chartwright_check::{Checker, Code, CustomCode, Exploration, Report, Severity};

static LATEST_TAG: CustomCode = CustomCode::new(
    "shop/latest-tag",
    Severity::Error,
    "An image has the tag `latest`.\n\nIt moves.",
);

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: shop}
spec:
  containers:
    - name: shop
      image: {{ .Values.image }}
    {{- if .Values.debug }}
    - name: debug
      image: debug:latest
    {{- end }}
";

fn checker() -> Checker {
    Checker::new().rule(&LATEST_TAG, |objects, findings| {
        for image in objects.iter().flat_map(|it| it.containers()).map(|it| it.get("image")) {
            if image.as_str().is_some_and(|it| it.ends_with(":latest")) {
                findings.add(image, "this tag moves").help("name a version");
            }
        }
    })
}

fn release(template: &str, values: &str) -> chartwright::ReleaseBuilder {
    let chart = Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0"),
        ("values.yaml", "image: shop:1.0\ndebug: false\n"),
        ("templates/pod.yaml", template),
    ]);
    chart.unwrap().release("r").values(Values::new().yaml("own.yaml", values).unwrap())
}

fn places(report: &Report) -> Vec<String> {
    report
        .diagnostics()
        .iter()
        .map(|it| format!("{} {}", it.code, it.location.as_ref().unwrap()))
        .collect()
}

#[test]
fn a_finding_is_blamed_on_the_line_that_wrote_it() {
    assert!(checker().release(&release(POD, "{}")).diagnostics().is_empty());
    let report = checker().release(&release(POD, "debug: true\nimage: shop:latest"));
    let mut found = places(&report);
    found.sort();
    assert_eq!(found, ["shop/latest-tag own.yaml:2", "shop/latest-tag shop/templates/pod.yaml:10"]);
    assert_eq!(report.diagnostics()[0].object.as_deref(), Some("Pod/shop"));
}

#[test]
fn every_report_format_has_it() {
    let report = checker().release(&release(POD, "debug: true"));
    assert!(report.has_errors());
    let json = serde_json::to_string(&report).unwrap();
    for text in
        [report.to_text(false), json, report.to_sarif(), report.to_github(), report.to_markdown()]
    {
        assert!(text.contains("shop/latest-tag") && text.contains("this tag moves"), "{text}");
    }
    assert!(report.to_sarif().contains("An image has the tag"));
}

#[test]
fn it_can_be_allowed_and_the_comment_is_no_fault_where_the_rule_is_not_known() {
    let allowed = checker().allow(Code::Custom(&LATEST_TAG)).release(&release(POD, "debug: true"));
    assert!(allowed.diagnostics().is_empty());
    let commented =
        POD.replace("debug:latest", "debug:latest # chartwright: allow shop/latest-tag");
    for checker in [checker(), Checker::new()] {
        assert!(checker.release(&release(&commented, "debug: true")).diagnostics().is_empty());
    }
}

#[test]
fn exploration_runs_it_in_other_branches() {
    let report = checker().explore(&release(POD, "{}"), &Exploration::new());
    assert_eq!(places(&report), ["shop/latest-tag shop/templates/pod.yaml:10"]);
}
