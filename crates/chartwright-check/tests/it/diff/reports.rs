//! What the forms of a diff show, and what they never do.

use chartwright_check::diff::Installed;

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
    let too_new = "apiVersion: v2\nname: shop\nversion: 2.0.0\nkubeVersion: '>=9'";
    let refused = diff(of(&sound, ""), release(&[("Chart.yaml", too_new)], ""));
    assert_eq!(findings(&refused), ["error render-failed"]);
    assert_says(&diff(of(&sound, ""), of(broken, "")), "the new side does not render: no");
}

#[test]
fn what_a_manifest_has_in_the_place_of_a_secret_is_not_shown() {
    for line in ["  a: SECRET\nimmutable: true", "  a: |\n    one\n    login SECRET\n"] {
        let text = format!("{CONFIG}{line}");
        let old =
            Installed::from_yaml("live.yaml", text.replace("SECRET", "hunter22"), None).unwrap();
        let new = of(&text.replace("SECRET", "{{ .Values.password }}"), "password: swordfish");
        let shown = all_forms(&Checker::new().upgrade(&Upgrade::new(old, new)));
        assert!(shown.contains("data.a") && !shown.contains("hunter22"), "{shown}");
    }
}

#[test]
fn a_manifest_suggests_the_name_and_the_namespace_of_its_release() {
    let object = "kind: Pod\nmetadata: {namespace: dev, labels: {app.kubernetes.io/instance: r}}";
    let guess = |others: usize| {
        let text = object.to_owned() + &"\n---\nkind: Pod".repeat(others);
        let old = Installed::from_yaml("live.yaml", text, None).unwrap();
        format!("{:?} {:?}", old.name(), old.namespace())
    };
    assert_eq!([1, 2].map(guess), [r#"Some("r") Some("dev")"#, "None None"]);
}

#[test]
fn no_part_of_a_secret_shows_where_two_start_alike_or_one_is_a_name() {
    let template =
        format!("{CONFIG}  a: {{{{ .Values.password }}}}\n  {{{{ .Values.password }}}}: b");
    let [old, new] =
        ["4qq", "5zz"].map(|end| of(&template, &format!("password: Summertime202{end}")));
    let shown = all_forms(&diff(old, new));
    assert!(["Summer", "4qq", "5zz"].iter().all(|part| !shown.contains(part)), "{shown}");
}

#[test]
fn a_value_of_any_name_is_secret_once_a_secret_holds_it() {
    let template = format!("{SECRET}immutable: true\nstringData: {{a: {{{{ .Values.word }}}}}}");
    let [old, new] = ["word: hunter22", "word: swordfish"]
        .map(|defaults| release(&[("templates/a.yaml", &template), ("values.yaml", defaults)], ""));
    let found = diff(old, new);
    assert_eq!((findings(&found).len(), found.changed_defaults().len()), (1, 1));
    let shown = all_forms(&found);
    assert!(!shown.contains("hunter22") && !shown.contains("swordfish"), "{shown}");
}
