//! Argo CD's Applications and ApplicationSets as sources of releases.

mod applications;
mod findings;
mod sets;

use serde_json::Value;

use crate::project::Project;

const OWN: &str = "repoURL: 'https://git.example.com/acme/gitops.git'";
const HEADER: &str = "apiVersion: argoproj.io/v1alpha1";

/// A repository whose chart `app` prints its namespace, its name and its values on one line.
fn repository() -> Project {
    let echo = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}}\ndata:\n  \
        all: |\n    = {{ .Release.Namespace }}/{{ .Release.Name }} {{ toJson .Values }}\n";
    let project = Project::with_chart(&[("templates/echo.yaml", echo)]);
    project.write(".git/config", "[remote \"origin\"]\nurl = git@git.example.com:acme/gitops\n");
    project
}

/// An Application for the namespace `shop`, with these further lines in its `spec`.
fn application(name: &str, spec: &str) -> String {
    format!(
        "---\n{HEADER}\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  \
        destination: {{name: in-cluster, namespace: shop}}\n  {spec}\n"
    )
}

/// The Application `web` for the chart `app`, with these fields in its `helm`.
fn with_helm(project: &Project, helm: &str) {
    let source = format!("source: {{{OWN}, path: app, helm: {{{helm}}}}}");
    project.write("argocd/web.yaml", &application("web", &source));
}

/// The lines that the chart prints, in the order of their text.
fn releases(project: &Project) -> Vec<String> {
    let output = project.prints("batch argocd");
    let lines = output.lines().filter_map(|line| line.strip_prefix("    = "));
    let mut lines = Vec::from_iter(lines.map(|line| line.replace('"', "'")));
    lines.sort();
    lines
}

fn report(project: &Project) -> Value {
    let (_, output, errors) = project.run("check argocd -o json");
    serde_json::from_str(&output).expect(&errors)
}

/// `CODE FILE:LINE` of each error and warning.
fn faults(project: &Project) -> Vec<String> {
    let report = report(project);
    let all = report["diagnostics"].as_array().unwrap().iter();
    let place = |it: &Value| format!("{} {}:{}", it["code"], it["file"], it["line"]);
    all.filter(|it| it["severity"] != "note").map(|it| place(it).replace('"', "")).collect()
}

/// The check fails with these words, at this line.
#[track_caller]
fn assert_refused(project: &Project, place: &str, words: &str) {
    let (status, output, errors) = project.run("check argocd");
    let has_both = output.contains(words) && output.contains(&format!("--> {place}:"));
    assert!(status == 1 && has_both, "{output}{errors}");
}
