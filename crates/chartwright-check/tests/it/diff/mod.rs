//! `Checker::upgrade`.

mod causes;
mod generated;
mod reports;
mod values;

use chartwright::{Chart, ReleaseBuilder, Values};
use chartwright_check::Checker;
use chartwright_check::diff::{Diff, Upgrade};

const CONFIG: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n";

/// A release of the chart `shop` with these files. A later file replaces an earlier one.
fn release(files: &[(&str, &str)], values: &str) -> ReleaseBuilder {
    let metadata = [("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0")];
    let files = std::collections::BTreeMap::from_iter(metadata.iter().chain(files).copied());
    let values = Values::new().yaml("prod.yaml", values).unwrap();
    Chart::from_files(files).unwrap().release("shop").values(values)
}

/// A release of one template.
fn of(template: &str, values: &str) -> ReleaseBuilder {
    release(&[("templates/a.yaml", template)], values)
}

fn diff(old: ReleaseBuilder, new: ReleaseBuilder) -> Diff {
    Checker::new().upgrade(&Upgrade::new(old, new))
}

/// Such as `error data-loss`.
fn findings(diff: &Diff) -> Vec<String> {
    let all = diff.report().diagnostics().iter();
    all.map(|it| format!("{} {}", it.severity, it.code)).collect()
}

#[track_caller]
fn assert_says(diff: &Diff, words: &str) {
    let text = diff.to_text(false);
    assert!(text.contains(words), "no `{words}` in\n{text}");
}

fn deployment(labels: &str, annotations: &str) -> String {
    format!(
        "apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
        {labels}
      annotations:
        {annotations}
    spec:
      containers: [{{name: web, image: web}}]"
    )
}
