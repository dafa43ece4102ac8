//! The forms of a report, and what they leave out.

use chartwright_check::{Checker, Code, Report, Severity};
use serde_json::{Value, json};

const FAULTY: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  a b: c\n  on: d\n";

fn check(checker: Checker, manifest: &str) -> Report {
    checker.manifests([("my chart/m.yaml", manifest)])
}

#[test]
fn text_reads_like_a_compiler() {
    let expected = "\
error[invalid-name]: the key `a b` is not a valid key
 --> my chart/m.yaml:6:3
  |
6 |   a b: c
  |   ^^^
  |
  = note: in ConfigMap/a
  = help: use letters, digits and `-_.`, not starting with `..`

1 object checked
1 error
";
    assert_eq!(check(Checker::new().allow(Code::BooleanKey), FAULTY).to_text(false), expected);
}

#[test]
fn json_has_the_documented_shape() {
    let report: Value = serde_json::from_str(&check(Checker::new(), FAULTY).to_json()).unwrap();
    let quote = |column| json!({"file": "my chart/m.yaml", "line": 7, "column": column, "endColumn": column, "replacement": "\""});
    let expected = json!({
        "severity": "warning", "code": "boolean-key",
        "message": "YAML reads the key `on` as a boolean, so it becomes `true`",
        "help": "put it in quotes: `\"on\"`", "object": "ConfigMap/a", "field": "data.true",
        "file": "my chart/m.yaml", "line": 7, "column": 3, "endColumn": 5, "related": [],
        "fix": {"safe": true, "edits": [quote(3), quote(5)]},
        "fingerprint": check(Checker::new(), FAULTY).diagnostics()[1].fingerprint,
    });
    assert_eq!(report["diagnostics"][1], expected);
    assert_eq!(report["objects"], json!({"checked": 1, "unchecked": 0, "skipped": 0}));
    assert_eq!(report.get("placement"), None);
}

#[test]
fn sarif_has_a_rule_and_a_place_for_each_result() {
    let log: Value = serde_json::from_str(&check(Checker::new(), FAULTY).to_sarif()).unwrap();
    let (rules, result) =
        (&log["runs"][0]["tool"]["driver"]["rules"], &log["runs"][0]["results"][0]);
    assert_eq!((&result["ruleId"], &result["level"]), (&rules[0]["id"], &json!("error")));
    let expected = json!({"artifactLocation": {"uri": "my%20chart/m.yaml"}, "region": {"startLine": 6, "startColumn": 3, "endLine": 6, "endColumn": 6}});
    assert_eq!(result["locations"][0]["physicalLocation"], expected);
}

#[test]
fn markdown_keeps_text_in_code_blocks_and_fits_in_a_comment() {
    let page = check(Checker::new(), &FAULTY.replace("a b", "'x```` @all <b>'")).to_markdown();
    let parts = Vec::from_iter(page.split("\n`````"));
    assert_eq!(parts[0], "**The check fails:** 1 error, 1 warning\n");
    assert!(parts[1].contains("@all") && parts[2..] == ["\n\n1 object checked\n"], "{page}");

    let many = (0..900).map(|it| FAULTY.replace("name: a", &format!("name: a{it}")) + "---\n");
    let page = check(Checker::new(), &String::from_iter(many)).to_markdown();
    let left_out =
        format!("for want of room: {} findings.", 1800 - page.matches("\nerror[").count());
    assert!(page.len() < 65_536 && page.contains(&left_out), "{page}");
}

#[test]
fn denied_warnings_are_errors_unless_allowed() {
    let denying = Checker::new().deny_warnings(true);
    assert_eq!(check(denying.clone(), FAULTY).count(Severity::Error), 2);
    assert_eq!(check(denying.allow(Code::BooleanKey), FAULTY).count(Severity::Error), 1);
}

#[test]
fn secrets_appear_in_no_form_of_a_report() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n";
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n";
    for manifest in [
        format!("{secret}data:\n  key: 31337!"),
        format!("{secret}stringData:\n  key: 31337"),
        format!("{secret}stringData:\n  a b: x31337"),
        format!("{secret}stringData:\n  key: x31337\n  key: y31337"),
        format!("{secret}stringData:\nkey: x31337"),
        format!("{secret}stringData: x31337"),
        format!("{secret}stringData:\n  key: x31337: \"x"),
        format!(
            "{secret}type: kubernetes.io/dockerconfigjson\nstringData:\n  .dockerconfigjson: x31337"
        ),
        "{apiVersion: v1, kind: Secret, metadata: {name: A}, stringData: {key: x31337}}".to_owned(),
        format!("{pod}    env:\n    - name: DB_PASSWORD\n      value: 31337"),
    ] {
        let report = check(Checker::new(), &manifest);
        assert!(report.has_errors(), "{manifest}");
        let forms = [Report::to_json, Report::to_sarif, Report::to_github, Report::to_markdown];
        let printed = forms.map(|form| form(&report)).concat();
        let printed = format!("{printed}{}{report:?}", report.to_text(false));
        assert!(!printed.contains("31337"), "{printed}");
    }
}

#[test]
fn every_code_parses() {
    for code in Code::ALL {
        assert_eq!(code.name().parse(), Ok(*code));
    }
    let misspelt = "unknown-feild".parse::<Code>().unwrap_err();
    assert!(misspelt.to_string().ends_with("did you mean `unknown-field`?"));
}

#[test]
fn manifests_are_read_however_they_were_saved() {
    let text =
        "\u{feff}apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata: {é: b}\r\n";
    let check = |bytes: &[u8]| Checker::new().manifests([("m.yaml", bytes)]);
    let plain = check(text.as_bytes());
    assert_eq!(plain.diagnostics()[0].location.as_ref().unwrap().line, 4);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(unit));
        assert_eq!(check(&bytes).diagnostics(), plain.diagnostics());
    }
    assert!(check(b"a: \xE9").diagnostics()[0].message.starts_with("m.yaml is not in UTF-8"));
}
