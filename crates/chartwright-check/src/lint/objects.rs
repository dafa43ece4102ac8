//! The rules for what the templates write, and for `crds/`.

use std::path::Path;

use chartwright::Chart;
use chartwright_kube::Format;
use chartwright_yaml::{Document, Kind, Node};

use super::documents::{Header, field, headers};
use super::{Linter, Outcome, deprecations};

const SELECTING_KINDS: [&str; 4] = ["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet"];

pub(super) fn lint_manifests(linter: &Linter, file: &str, rendered: &[u8], outcome: &mut Outcome) {
    let text = String::from_utf8_lossy(rendered);
    let first_line = text.lines().find(|line| !line.trim().is_empty());
    if first_line.is_some_and(|line| line.starts_with([' ', '\t'])) {
        outcome.warn(file, "the first line of the output is indented");
    }
    let objects = match headers(&text) {
        Ok(objects) => objects,
        Err(_) if first_line.is_none() => return,
        Err(fault) => {
            return outcome.error(file, format!("unable to parse YAML: in the output, {fault}"));
        }
    };
    // Helm looks for these words anywhere in the file.
    let has_selector = text.contains("matchLabels") || text.contains("matchExpressions");
    for object in &objects {
        let Header { kind, name, .. } = object;
        if let Some(rule) = broken_name_rule(kind, name) {
            outcome.warn(file, format!("the name {name:?} of this {kind} must be {rule}"));
        }
        if let Some(warning) = deprecations::of(object, &linter.kube_version(), linter.helm_version)
        {
            outcome.warn(file, warning);
        }
        if SELECTING_KINDS.contains(&kind.as_str()) && !has_selector {
            outcome.error(
                file,
                format!(
                    "the {kind} {name:?} needs a selector with matchLabels or matchExpressions"
                ),
            );
        }
    }
    if objects.iter().any(|object| object.kind == "List")
        && let Some(fault) = list_fault(&text)
    {
        outcome.error(file, fault);
    }
}

fn broken_name_rule(kind: &str, name: &str) -> Option<&'static str> {
    let (format, rule) = match kind.to_ascii_lowercase().as_str() {
        "certificatesigningrequest" => return None,
        "role" | "clusterrole" | "rolebinding" | "clusterrolebinding" => {
            (Format::PathSegment, "a path segment: not `.` or `..`, and without `/` and `%`")
        }
        "service" => (
            Format::LetterLabel,
            "at most 63 lower-case letters, digits and inner dashes, with a letter first",
        ),
        "namespace" => (Format::DnsLabel, "at most 63 lower-case letters, digits and inner dashes"),
        _ => (Format::DnsName, "1 to 253 lower-case letters, digits, and inner dashes and dots"),
    };
    (!format.admits(name)).then_some(rule)
}

/// Helm looks at the items of the file's first document only.
fn list_fault(text: &str) -> Option<&'static str> {
    let document = Document::parse(text).ok()?;
    let items = field(document.root(), "items")?;
    if items.kind() != Kind::List {
        return Some("unable to parse YAML: `items` must be a list");
    }
    let has_policy = |item: Node<'_>| {
        let annotations =
            field(item, "metadata").and_then(|metadata| field(metadata, "annotations"));
        annotations.is_some_and(|annotations| annotations.get("helm.sh/resource-policy").is_some())
    };
    items
        .items()
        .any(has_policy)
        .then_some("helm.sh/resource-policy has no effect on the items of a List")
}

/// Helm examines the CRDs of subcharts only if the chart has the folder itself.
pub(super) fn lint_crds(chart: &Chart, outcome: &mut Outcome) {
    if chart.file("crds").is_some() {
        return outcome.error("crds/", "not a directory");
    }
    if Path::new(chart.path()).join("crds").is_dir()
        || chart.files().any(|file| file.name().starts_with("crds/"))
    {
        lint_crd_files(chart, "", outcome);
    }
}

fn lint_crd_files(chart: &Chart, prefix: &str, outcome: &mut Outcome) {
    for file in chart.crds() {
        let path = format!("{prefix}{}", file.name());
        let objects = headers(&String::from_utf8_lossy(file.bytes())).unwrap_or_else(|fault| {
            outcome.error(&path, format!("unable to parse YAML: {fault}"));
            Vec::new()
        });
        for Header { api_version, kind, .. } in objects {
            if !api_version.starts_with("apiextensions.k8s.io")
                || kind != "CustomResourceDefinition"
            {
                let text = format!(
                    "{api_version} {kind} is not a CustomResourceDefinition of apiextensions.k8s.io"
                );
                outcome.error(&path, text.trim_start());
            }
        }
    }
    for subchart in chart.subcharts() {
        lint_crd_files(&subchart, &format!("{prefix}charts/{}/", subchart.name()), outcome);
    }
}
