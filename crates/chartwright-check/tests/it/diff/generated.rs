//! Random text, keys and the clock.

use chartwright_check::diff::{Action, Installed};

use super::*;

fn against_itself(template: &str) -> Diff {
    diff(of(template, ""), of(template, ""))
}

#[test]
fn what_is_drawn_again_is_lost_only_if_something_relies_on_it() {
    for (line, expected) in [
        ("password: {{ randAlphaNum 16 | sha256sum }}", &["error data-loss"][..]),
        ("tls.key: {{ genPrivateKey \"rsa\" | quote }}", &["warning data-loss"]),
        ("auth: {{ htpasswd \"admin\" \"given\" | quote }}", &[]),
        ("both: {{ cat (bcrypt \"given\") (randAlpha 9) | quote }}", &["error data-loss"]),
        ("written: {{ now | unixEpoch | quote }}", &[]),
    ] {
        let found = against_itself(&format!("{SECRET}stringData:\n  {line}"));
        assert_eq!(findings(&found), expected, "{line}");
        assert!(found.changes()[0].fields[0].is_regenerated, "{line}");
    }
}

#[test]
fn a_password_in_a_variable_is_lost_and_a_random_marker_is_not() {
    for (name, expected) in [("DB_PASSWORD", &["error data-loss"][..]), ("RESTART", &[])] {
        let env = format!("image: web, env: [{{name: {name}, value: {{{{ randAlpha 9 }}}} }}]");
        let found = against_itself(&deployment("a: b", "a: b").replace("image: web", &env));
        assert_eq!(findings(&found), expected, "{name}");
    }
}

#[test]
fn a_time_stamp_restarts_pods_and_a_date_changes_nothing() {
    let stamped = against_itself(&deployment("a: b", "at: {{ now | quote }}"));
    assert_says(&stamped, "annotations.at is generated anew");
    assert!(stamped.changes()[0].restart.is_some());
    assert_eq!(
        against_itself(&deployment("a: b", "day: {{ now | date \"2006-01-02\" | quote }}"))
            .changes(),
        []
    );
}

#[test]
fn a_real_change_beside_random_text_is_shown_without_it() {
    let template = format!(
        "{CONFIG}  a: |\n    id {{{{ uuidv4 | sha1sum }}}}\n    mode {{{{ .Values.mode }}}}\n"
    );
    let found = diff(of(&template, "mode: fast"), of(&template, "mode: safe"));
    assert_says(&found, "+     id (generated)\n+     mode safe\n");
    assert_says(&found, "-     id (generated)\n");
}

#[test]
fn an_object_with_a_random_name_is_one_change() {
    let found = against_itself(
        "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a-{{ randAlpha 5 | lower }}",
    );
    let changes = Vec::from_iter(found.changes().iter().map(|it| (it.action, &*it.object)));
    assert_eq!(changes, [(Action::Replace, "ServiceAccount/a-(generated)")]);
}

#[test]
fn lookup_finds_the_old_objects_as_the_server_has_them() {
    let old = of(&format!("{SECRET}stringData: {{password: '{{{{ randAlpha 9 }}}}'}}"), "");
    let new = r#"{{- $all := lookup "v1" "Secret" "default" "" }}
{{- $live := lookup "v1" "Secret" "default" "db" }}
{{- if or (ne 1 (len $all.items)) (lookup "v1" "Secret" "other" "db") }}{{ fail "found" }}{{ end }}
{{- $_ := required "owner" (index $live.metadata.annotations "meta.helm.sh/release-name") }}
"#;
    let found = diff(
        old,
        of(&format!("{new}{SECRET}data: {{password: '{{{{ $live.data.password }}}}'}}"), ""),
    );
    assert_eq!(found.to_text(false), "no changes\n");
}

#[test]
fn a_password_that_only_the_cluster_has_is_missed_when_it_goes() {
    let manifest = format!("{SECRET}stringData: {{password: hunter22}}");
    let upgrade = |values| {
        let old = Installed::from_yaml("live.yaml", &manifest, None).unwrap();
        Checker::new().upgrade(&Upgrade::new(old, of(&format!("{CONFIG}  a: b"), values)))
    };
    assert_eq!(findings(&upgrade("")), ["warning data-loss"]);
    assert_eq!(findings(&upgrade("password: hunter22")), [""; 0]);
}

#[test]
fn a_password_that_is_looked_up_and_encoded_again_is_lost() {
    let kept = |section: &str, pipe: &str| {
        let template = format!(
            "{{{{ $live := lookup \"v1\" \"Secret\" \"default\" \"db\" }}}}\n{SECRET}{section}:\n  \
             password: {{{{ dig \"data\" \"password\" (randAlpha 9 | b64enc) $live | {pipe} }}}}"
        );
        findings(&against_itself(&template)).is_empty()
    };
    assert!(kept("data", "quote") && kept("stringData", "b64dec"));
    assert!(!kept("data", "b64enc") && !kept("stringData", "quote"));
}
