//! Manifests, CRDs and cluster files that were joined or saved carelessly lose nothing in silence.

use chartwright_check::{Checker, Cluster, Code, Report};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
const NODE: &str =
    "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {pods: 1}}}";

fn list(item: &str) -> String {
    format!("apiVersion: v1\nitems:\n- {item}\nkind: List\nmetadata: {{}}\n")
}

fn faults(report: &Report) -> Vec<(Code, usize)> {
    report.diagnostics().iter().map(|it| (it.code, it.location.as_ref().unwrap().line)).collect()
}

#[test]
fn a_repeated_key_is_refused_at_its_line_in_every_kind_of_file() {
    for (text, line) in [
        (list(NODE).repeat(2), 6),
        (CONFIG_MAP.to_owned() + &list(NODE), 4),
        (format!("{}items: []\n", list(NODE)), 6),
        (format!("{NODE}\n---\n{CONFIG_MAP}data: {{}}\ndata: {{}}\n"), 7),
    ] {
        let as_manifests = Checker::new().allow(Code::UncheckedRule).manifests([("f", &text)]);
        assert_eq!(faults(&as_manifests), [(Code::DuplicateKey, line)], "{text}");
        let as_crds = Checker::new().crds("f", &text).manifests([("m", CONFIG_MAP)]);
        assert_eq!(faults(&as_crds), [(Code::DuplicateKey, line)], "{text}");
        assert_eq!(Cluster::from_yaml(&text).unwrap_err().line, line, "{text}");
    }
}

#[test]
fn bytes_that_are_not_utf_8_are_refused_at_their_line() {
    let latin_1 = b"# a\n# caf\xe9\n";
    let report = Checker::new().crds("f", latin_1).manifests([("m", CONFIG_MAP)]);
    assert_eq!(faults(&report), [(Code::InvalidYaml, 2)]);
    let error = Cluster::from_yaml(latin_1).unwrap_err();
    assert!(error.line == 2 && error.message.contains("UTF-8"), "{error}");
}

#[test]
fn each_joined_file_may_have_a_byte_order_mark() {
    let other = CONFIG_MAP.replace("name: a", "name: B");
    for separator in ["---\n\u{feff}", "\u{feff}---\n"] {
        let text = format!("\u{feff}{CONFIG_MAP}{separator}{other}");
        assert_eq!(faults(&Checker::new().manifests([("f", text)])), [(Code::InvalidName, 7)]);
    }
}
