//! `render lsp` in a repository whose charts and sources are remote.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, ChildStdout, Command};
use std::sync::mpsc::{self, Receiver};
use std::{fs, thread};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::project::Project;

const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name }}\n";
const FLEET: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app, namespace: flux-system}
spec:
  interval: 1h
  chart: {spec: {chart: app, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}
  values: {name: Not_A_Name}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: flux-system}
spec: {interval: 1h, url: 'http://HOST'}
";
const OTHERS: &str = "\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: other, namespace: flux-system}
spec: {interval: 1h, url: 'http://HOST/other.git', ref: {branch: main}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec: {interval: 1h, prune: true, path: ./apps, sourceRef: {kind: GitRepository, name: flux-system}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: other, namespace: flux-system}
spec:
  interval: 1h
  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: other}}}
  postRenderers: [{kustomize: {images: [{name: a, newTag: b}]}}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: all, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: apps}
  sources:
    - {repoURL: 'http://HOST/other.git', path: chart}
    - {repoURL: 'http://HOST/fleet.git', path: apps}
    - {repoURL: 'http://HOST/fleet.git', path: apps, targetRevision: v1.0.0}
    - {repoURL: 'HOST/charts', chart: app, targetRevision: 1.0.0}
";

/// A chart repository with the chart `app`, and the first line of each request that it gets.
fn repository() -> (String, Receiver<String>) {
    let site = Project::with_chart(&[("templates/map.yaml", MAP), ("values.yaml", "name: a")]);
    site.prints("package app");
    site.prints("repo index .");
    let (listener, (sender, requests)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let host = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let lines = BufReader::new(&socket).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
            let name = if head.contains("index.yaml") { "index.yaml" } else { "app-1.0.0.tgz" };
            sender.send(head).unwrap();
            let body = fs::read(site.path(name)).unwrap();
            let size = body.len();
            write!(
                socket,
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {size}\r\n\r\n"
            )
            .unwrap();
            socket.write_all(&body).unwrap();
        }
    });
    (host, requests)
}

struct Server(Child, BufReader<ChildStdout>);

impl Server {
    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.0.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    /// Gives the findings that came before the answer.
    fn request(&mut self, method: &str, params: Value) -> String {
        self.send(Request::new(1.into(), method.into(), params));
        let messages = std::iter::from_fn(|| match Message::read(&mut self.1).unwrap().unwrap() {
            Message::Notification(it) => Some(it.params.to_string()),
            _ => None,
        });
        messages.collect()
    }

    /// A request for fixes waits for all checks.
    fn new_findings(&mut self) -> String {
        let start = json!({"line": 0, "character": 0});
        let (range, context) = (json!({"start": start, "end": start}), json!({"diagnostics": []}));
        let params = json!({"textDocument": {"uri": "none:"}, "range": range, "context": context});
        self.request("textDocument/codeAction", params)
    }
}

#[test]
fn it_fetches_and_runs_nothing_and_uses_what_was_fetched_before() {
    let ((host, requests), project, cache) =
        (repository(), Project::new(), TempDir::new().unwrap());
    let root = cache.path().join("root");
    std::os::unix::fs::symlink(project.path(""), &root).unwrap();
    let files = [
        ("apps/app.yaml", FLEET),
        ("apps/kustomization.yaml", "resources: [app.yaml]"),
        ("clusters/prod/all.yaml", OTHERS),
        (".git/HEAD", "ref: refs/heads/main"),
        (".git/config", "[remote \"origin\"]\n\turl = http://HOST/fleet.git\n"),
    ];
    files.iter().for_each(|(name, text)| project.write(name, &text.replace("HOST", &host)));
    for name in ["bin/git", "bin/kustomize", "bin/kubectl", "bin/helm"] {
        project.write(name, "#!/bin/sh\necho \"$0 $*\" >>\"$HELM_CACHE_HOME/ran\"\n");
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let render = |arguments: &str| -> Command {
        let mut command = project.render(arguments);
        command.env("PATH", project.path("bin")).env("HELM_CACHE_HOME", cache.path());
        command
    };

    let mut child = render("lsp").spawn().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    let (mut server, root) = (Server(child, output), format!("file://{}", root.display()));
    server.request("initialize", json!({"rootUri": root, "capabilities": {}}));
    for (name, _) in &files[..3] {
        let (uri, text) = (format!("{root}/{name}"), project.read(name));
        let item = json!({"uri": uri, "languageId": "yaml", "version": 1, "text": text});
        server.notify("textDocument/didOpen", json!({"textDocument": item}));
    }
    let findings = server.new_findings();
    assert!(findings.contains("run `render check` once"), "{findings}");
    assert!(!findings.contains("\"severity\":1"), "{findings}");
    assert_eq!(requests.try_recv().ok(), None);

    project.write(
        "one.yaml",
        &format!("releases: [{{name: a, chart: app, version: 1.0.0, repo: 'http://{host}'}}]"),
    );
    assert!(render("batch one.yaml").output().unwrap().status.success());
    assert_eq!(requests.try_iter().count(), 2);
    server.notify("textDocument/didSave", json!({}));
    let findings = server.new_findings();
    assert!(findings.contains("invalid-name"), "{findings}");

    server.request("shutdown", Value::Null);
    server.notify("exit", Value::Null);
    assert!(server.0.wait().unwrap().success());
    assert_eq!(requests.try_recv().ok(), None);
    assert_eq!(fs::read_to_string(cache.path().join("ran")).ok(), None);
}
