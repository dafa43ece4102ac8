//! What the forms of a diff show, and what they never do.

use super::*;

fn all_forms(diff: &Diff) -> String {
    let forms = [diff.to_text(true), diff.to_json(), diff.to_markdown(), diff.report().to_sarif()];
    forms.concat() + &format!("{diff:?}")
}

#[test]
fn no_form_shows_a_secret() {
    for line in [
        "  a: {{ .Values.password }}",
        "  a: {{ .Values.password | b64enc }}",
        "  a: |\n    one\n    login {{ .Values.password }}\n",
        "  a: b\nimmutable: true\nbinaryData: {c: {{ .Values.password | b64enc }}}",
        "  a: b\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a: {{ .Values.password }}}",
        "  a: b\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c{{ len .Values.password }}}\ndata: {a: {{ .Values.password }}}",
    ] {
        let template = format!("{CONFIG}{line}");
        for is_default in [false, true] {
            let [old, new] =
                ["password: hunter22", "password: swordfish"].map(|values| match is_default {
                    true => {
                        release(&[("templates/a.yaml", &template), ("values.yaml", values)], "")
                    }
                    false => of(&template, values),
                });
            let found = diff(old, new);
            assert!(!found.changes().is_empty(), "{line}");
            let shown = all_forms(&found);
            for secret in ["hunter22", "swordfish", "aHVudGVyMjI", "c3dvcmRmaXNo"] {
                assert!(!shown.contains(secret), "{line}: {shown}");
            }
        }
    }
}

#[test]
fn text_of_a_chart_stays_text() {
    let template = format!("{CONFIG}  a: {{{{ .Values.a | quote }}}}");
    let hostile = r#"a: "one\n````\n@all <img src=x>\e[2J\n""#;
    let found = diff(of(&template, "a: \"one\\ntwo\\n\""), of(&template, hostile));
    let page = found.to_markdown();
    let parts = Vec::from_iter(page.split("\n`````"));
    assert!(parts.len() == 3 && parts[1].contains("@all") && parts[2] == "\n", "{page}");
    assert!(!(page + &found.to_text(false) + &found.to_json()).contains('\x1b'));
}

#[test]
fn a_comment_is_cut_to_the_size_that_a_forge_takes() {
    let template = format!(
        "{CONFIG}{{{{- range until 3000 }}}}\n  key{{{{ . }}}}: {{{{ $.Values.a }}}}\n{{{{- end }}}}"
    );
    let page = diff(of(&template, "a: something"), of(&template, "a: another")).to_markdown();
    assert!(page.len() < 65_536 && page.contains("Left out for want of room"));
    assert!(page.ends_with("</details>\n"));
}

#[test]
fn the_side_that_does_not_render_is_named() {
    let (sound, broken) = (format!("{CONFIG}  a: b"), "{{ fail \"no\" }}");
    assert_says(&diff(of(broken, ""), of(&sound, "")), "the old side does not render: no");
    assert_says(&diff(of(&sound, ""), of(broken, "")), "the new side does not render: no");
}
