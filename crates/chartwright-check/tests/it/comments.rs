//! Comments that allow a code on one line.

use chartwright::{Chart, Values};
use chartwright_check::diff::Upgrade;
use chartwright_check::{Checker, Exploration, Report};

const CONFIG: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";

fn chart(template: &str) -> Chart {
    let metadata = "apiVersion: v2\nname: shop\nversion: 1.0.0";
    Chart::from_files([("Chart.yaml", metadata), ("templates/a.yaml", template)]).unwrap()
}

fn found(report: &Report) -> Vec<String> {
    let all = report.diagnostics().iter();
    all.map(|it| format!("{}:{}", it.code, it.location.as_ref().unwrap().line)).collect()
}

fn check(lines: &str) -> Report {
    Checker::new().release(&chart(&format!("{CONFIG}{lines}")).release("r"))
}

#[test]
fn a_comment_allows_its_own_line_or_the_next() {
    assert_eq!(found(&check("dta: {}")), ["unknown-field:4"]);
    for lines in [
        "dta: {} # chartwright: allow unknown-field",
        "dta: {} #chartwright:allow unknown-field -- an old server knows it",
        "dta: {} {{/* chartwright: allow wrong-type, unknown-field */}}",
        "# chartwright: allow unknown-field because of reasons\ndta: {}",
        "# chartwright: allow unknown-field\r\n\r\n# More words.\r\ndta: {}\r\n",
        "{{- /* chartwright: allow unknown-field */}}\n# chartwright: allow wrong-type\ndta: {}",
        "# chartwright: allow unknown-field\n{{/* More words. */}}\ndta: {}",
    ] {
        assert_eq!(found(&check(lines)), [""; 0], "{lines}");
    }
}

#[test]
fn it_allows_no_other_line_or_code() {
    for lines in [
        "# A comment.\ndata: {} # chartwright: allow unknown-field\ndta: {}",
        "# chartwright: allow unknown-field\ndata: {}\ndta: {}",
        "\n# chartwright: allow wrong-type\ndta: {}",
        "\n\ndta: {}\n# chartwright: allow unknown-field",
        "\n\ndta: {a: 'b#chartwright: allow unknown-field'}",
        "\ndtb: {} # chartwright: allow unknown-field\ndta: {}",
    ] {
        assert_eq!(found(&check(lines)), ["unknown-field:6"], "{lines}");
    }
    assert!(check("{{ fail \"no\" }} # chartwright: allow render-failed").has_errors());
}

#[test]
fn values_manifests_explorations_and_diffs_heed_it() {
    let hidden = chart(&format!("{CONFIG}data: {{a: {{{{ .Values.a | quote }}}}}}"));
    let values = "a: b\nc: d # chartwright: allow unread-value\ne: f\n";
    let release = hidden.release("r").values(Values::from_yaml(values).unwrap());
    assert_eq!(found(&Checker::new().release(&release)), ["unread-value:3"]);

    for (comment, count) in [("", 1), (" # chartwright: allow unknown-field, immutable-field", 0)] {
        let manifest = format!("{CONFIG}dta: {{}}{comment}");
        assert_eq!(Checker::new().manifests([("a.yaml", manifest)]).diagnostics().len(), count);

        let branch = format!("{CONFIG}{{{{- if .Values.a }}}}\ndta: {{}}{comment}\n{{{{- end }}}}");
        let release = chart(&branch).release("r").values(Values::from_yaml("a: false").unwrap());
        let report = Checker::new().explore(&release, &Exploration::new());
        assert_eq!(report.diagnostics().len(), count);

        let [old, new] = ["b", "c"]
            .map(|it| chart(&format!("{CONFIG}immutable: true\ndata: {{a: {it}}}{comment}")));
        let diff = Checker::new().upgrade(&Upgrade::new(old.release("r"), new.release("r")));
        assert_eq!(diff.report().diagnostics().len(), count);
    }
}

#[test]
fn a_faulty_comment_is_a_finding() {
    for (comment, words) in [
        ("allow unknown-feild", "did you mean `unknown-field`?"),
        ("allow wrong-type, everything", "no finding has the code `everything`"),
        ("allow", "it names no code"),
        ("allow -- all is well", "it names no code"),
        ("alow unknown-field", "`allow` is missing"),
        ("ignore", "`allow` is missing"),
        ("unknown-field", "`allow` is missing"),
    ] {
        let report = check(&format!("dta: {{password: hunter22}} # chartwright: {comment}"));
        assert_eq!(found(&report), ["unknown-field:4", "bad-comment:4"], "{comment}");
        let text = report.to_text(false);
        assert!(text.contains(words) && !text.contains("hunter22"), "{text}");
    }
    assert_eq!(found(&check("# chartwright: the tool that checks this\n# chartwright:")), [""; 0]);
}
