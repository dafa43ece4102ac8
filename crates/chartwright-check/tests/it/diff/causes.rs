//! What a change, or a refusal, is put down to.

use chartwright_check::diff::{Action, Restart};

use super::*;

/// The cause of each changed object and field.
fn causes(diff: &Diff) -> Vec<String> {
    let changes = diff.changes().iter();
    let causes =
        changes.flat_map(|it| [&it.cause].into_iter().chain(it.fields.iter().map(|it| &it.cause)));
    causes.flatten().map(ToString::to_string).collect()
}

#[test]
fn a_value_is_the_cause_however_it_gets_into_the_field() {
    for line in [
        "  a: {{ .Values.mode }}",
        "  a: {{ printf \"%s-%s\" .Values.same .Values.mode | upper | quote }}",
        "  a: {{ .Values.mode | sha256sum }}",
        "  a: {{ ternary \"x\" \"z\" (eq .Values.mode \"fast\") }}",
        "  a: {{ if eq .Values.mode \"fast\" }}x{{ else }}z{{ end }}",
        "  b: c\n{{- if eq .Values.mode \"fast\" }}\n  a: x\n{{- end }}",
        "  b: c\n{{- if ne .Values.mode \"fast\" }}\n  a: x\n{{- end }}",
        "  b: c\n{{- if eq .Values.mode \"fast\" }}\nbinaryData: {a: YQ==}\n{{- else }}\nbinaryData: {a: Yg==}\n{{- end }}",
        "  a: |\n    one {{ .Values.same }}\n    two {{ .Values.mode }}\n    three\n",
    ] {
        let template = format!("{CONFIG}{line}");
        let [old, new] =
            ["fast", "safe"].map(|mode| of(&template, &format!("same: s\nmode: {mode}")));
        assert_eq!(causes(&diff(old, new)), ["`mode` at prod.yaml:2"], "{line}");
    }
}

#[test]
fn an_edited_line_is_the_cause_and_the_values_around_it_are_not() {
    let template =
        |port| format!("{CONFIG}  a: |\n    host {{{{ .Values.host }}}}\n    port {port}\n");
    let found = diff(of(&template(80), "host: h"), of(&template(81), "host: h"));
    assert_eq!(causes(&found), ["shop/templates/a.yaml:7"]);
    assert_says(&found, "-     port 80\n+     port 81\n");
}

#[test]
fn a_value_that_is_no_longer_given_is_named() {
    let template = format!("{CONFIG}  a: {{{{ .Values.mode }}}}\n  b: {{{{ .Values.b }}}}");
    let files = [("templates/a.yaml", &*template), ("values.yaml", "mode: fast\nb: c")];
    let found = diff(release(&files, "mode: safe"), release(&files, "b: c"));
    assert_eq!(causes(&found), ["leaving out `mode`, which was at prod.yaml:1"]);
}

#[test]
fn a_deleted_claim_is_blamed_on_the_switch_of_its_subchart() {
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n\
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    let files = [
        (
            "Chart.yaml",
            "apiVersion: v2\nname: shop\nversion: 1.0.0\n\
            dependencies: [{name: db, version: 1.0.0, condition: db.enabled}]",
        ),
        ("charts/db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0"),
        ("charts/db/templates/claim.yaml", claim),
    ];
    let found = diff(release(&files, ""), release(&files, "db:\n  enabled: false"));
    assert_eq!(found.changes()[0].action, Action::Delete);
    assert_eq!(findings(&found), ["error data-loss"]);
    assert_eq!(
        found.report().diagnostics()[0].location.as_ref().unwrap().to_string(),
        "prod.yaml:2"
    );
}

fn bump(template: &str) -> Diff {
    let [old, new] = ["1.4", "1.5"].map(|version| {
        let metadata =
            format!("apiVersion: v2\nname: shop\nversion: 1.0.0\nappVersion: '{version}'");
        release(&[("Chart.yaml", &metadata), ("templates/a.yaml", template)], "")
    });
    diff(old, new)
}

const VERSION: &str = "app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}";

#[test]
fn versions_and_checksums_are_one_line_and_still_restart_pods() {
    let found = bump(&deployment(VERSION, "checksum/config: {{ sha256sum .Chart.AppVersion }}"));
    assert_eq!(found.changes()[0].restart, Some(Restart::Rolling));
    assert_eq!(
        found.to_text(false),
        "~ in 1 object: app.kubernetes.io/version 1.4 → 1.5, checksum/config\n\n\
         Pods restart, a few at a time:\n    Deployment/web\n\n1 object changed\n"
    );
}

#[test]
fn a_version_in_a_selector_is_blamed_on_the_line_that_puts_it_there() {
    let template = deployment(VERSION, "a: b")
        .replace("matchLabels:", &format!("matchLabels:\n      {VERSION}"));
    let found = bump(&template);
    assert_eq!(findings(&found), ["error immutable-field"]);
    let place = found.report().diagnostics()[0].location.as_ref().unwrap();
    assert_eq!(place.to_string(), "shop/templates/a.yaml:7");
    assert_says(&found, "spec.selector.matchLabels[app.kubernetes.io/version]: \"1.4\" → \"1.5\"");
}

#[test]
fn each_changed_line_of_a_file_has_its_own_cause() {
    let template =
        format!("{CONFIG}  a: |\n    x {{{{ .Values.one }}}}\n    z {{{{ .Values.two }}}}\n");
    let found = diff(of(&template, "one: 1\ntwo: 1"), of(&template, "one: 2\ntwo: 2"));
    assert_says(&found, "because of `one` at prod.yaml:1\n      because of `two` at prod.yaml:2\n");
}

#[test]
fn a_new_switch_around_an_old_object_is_not_the_cause_of_its_new_field() {
    let new = format!(
        "{{{{ if .Values.enabled }}}}\n{CONFIG}  a: b\n  c: d{{{{ .Values.suffix }}}}\n{{{{ end }}}}"
    );
    let new =
        release(&[("templates/a.yaml", &new), ("values.yaml", "enabled: true\nsuffix: ''")], "");
    assert_eq!(causes(&diff(of(&format!("{CONFIG}  a: b"), ""), new)), ["shop/templates/a.yaml:7"]);
}
