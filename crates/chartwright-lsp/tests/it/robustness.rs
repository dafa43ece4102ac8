//! Nothing that a chart or an editor does ends the server.

use std::sync::Arc;

use chartwright::{Chart, Limits, Loader};
use chartwright_lsp::Config;
use chartwright_project::{ChartSource, Failure, Inputs};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::editor::Editor;

const TEMPLATE: &str = "shop/templates/map.yaml";
const FAULT: [&str; 1] = ["shop/templates/map.yaml:5 unknown-field"];
const ENDLESS: &str =
    "{{ $n := until 9999 }}{{ range $n }}{{ range $n }}{{ range $n }}{{ end }}{{ end }}{{ end }}";

fn with_steps(steps: u64) -> Editor {
    let (mut config, mut limits) = (Config::default(), Limits::default());
    limits.steps = steps;
    config.loader = Loader::new().limits(limits);
    Editor::start(&[], json!({}), config)
}

#[test]
fn a_runaway_template_is_a_finding() {
    let recursive = "{{ define \"a\" }}{{ template \"a\" }}{{ end }}{{ template \"a\" }}";
    for text in [ENDLESS, recursive] {
        let mut editor = with_steps(200_000);
        editor.edit(TEMPLATE, "", text);
        assert_eq!(editor.findings(), ["shop/templates/map.yaml:1 render-failed"]);
    }
}

#[test]
fn work_that_would_never_end_gives_way_to_edits_and_to_cancellation() {
    let mut editor = with_steps(u64::MAX / 2);
    editor.edit(TEMPLATE, "", ENDLESS);
    assert!(editor.request("chartwright/releases", editor.at(TEMPLATE, 0, 0)).is_ok());
    let id = editor.ask("chartwright/preview", editor.at(TEMPLATE, 0, 0));
    editor.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(editor.answer(id).unwrap_err().code, ErrorCode::RequestCanceled as i32);
    editor.edit(TEMPLATE, "\ndata:", "\ndta:");
    editor.edit(TEMPLATE, ENDLESS, "");
    editor.await_findings(&FAULT);
}

#[test]
fn a_panic_costs_only_its_own_work() {
    struct Broken;
    impl Inputs for Broken {
        fn chart(&self, _: &ChartSource) -> Result<Chart, Failure> {
            panic!("a bug")
        }
    }
    let mut config = Config::default();
    config.cache = Some(Arc::new(Broken));
    let settings = "releases: [{name: a, chart: 'oci://charts.invalid/a'}]\n";
    let mut editor = Editor::start(&[("chartwright.yaml", settings)], json!({}), config);
    editor.open("chartwright.yaml");
    let refusal = editor.request("chartwright/preview", editor.at("chartwright.yaml", 0, 0));
    assert_eq!(refusal.unwrap_err().code, ErrorCode::InternalError as i32);
    editor.edit(TEMPLATE, "\ndata:", "\ndta:");
    assert_eq!(editor.findings(), FAULT);
    assert_eq!(editor.heard.iter().filter(|it| it.method == "window/showMessage").count(), 1);
}

#[test]
fn messages_that_make_no_sense_are_refused_or_dropped() {
    let mut editor = Editor::start(&[], json!({"kubeVersion": "latest"}), Config::default());
    let code = |answer: Result<Value, lsp_server::ResponseError>| answer.unwrap_err().code;
    assert_eq!(code(editor.request("nothing", json!({}))), ErrorCode::MethodNotFound as i32);
    assert_eq!(
        code(editor.request("chartwright/preview", json!(1))),
        ErrorCode::InvalidParams as i32
    );
    assert_eq!(editor.heard[0].method, "window/showMessage");
    editor.notify("textDocument/didChange", json!({}));
    let revision = editor.uri(TEMPLATE).as_str().replacen("file", "git", 1);
    let item = json!({"uri": revision, "languageId": "helm", "version": 1, "text": "{{ end }}"});
    editor.notify("textDocument/didOpen", json!({"textDocument": item}));
    editor.edit(TEMPLATE, "\ndata:", "\ndta:");
    assert_eq!(editor.findings(), FAULT);
}

#[test]
fn it_ends_well_only_after_a_shutdown() {
    assert!(Editor::new(&[]).exit().is_err());
    let mut editor = with_steps(u64::MAX / 2);
    editor.edit(TEMPLATE, "", ENDLESS);
    editor.request("shutdown", Value::Null).unwrap();
    assert!(editor.request("chartwright/releases", editor.at(TEMPLATE, 0, 0)).is_err());
    editor.exit().unwrap();
}
