//! Templates against values.

use chartwright_check::{Code, Severity};

use super::sound;

#[test]
fn a_misspelt_or_moved_key_is_named_with_the_one_that_was_meant() {
    for (right, wrong) in [
        ("Values.podAnnotations", "Values.podAnotations"),
        ("Values.image.pullPolicy", "Values.image.PullPolicy"),
        ("Values.image.pullPolicy", "Values.pullPolicy"),
        ("Values.autoscaling.minReplicas", "Values.autoScaling.minReplicas"),
        ("Values.autoscaling.enabled", "Values.autoscaling.enable"),
        ("Values.image.tag", "Values.tag"),
    ] {
        let fault = sound().edit(right, wrong).has(Code::UndeclaredValue, wrong);
        assert_eq!(fault.help.unwrap(), format!("did you mean `{}`?", &right[7..]));
        assert!(fault.fix.is_some(), "{wrong}");
    }
}

#[test]
fn a_misspelt_key_on_a_line_that_runs_is_a_warning_before_anyone_sets_it() {
    let draft = sound().edit("Values.podAnnotations", "Values.podAnotations");
    assert_eq!(draft.has(Code::UndeclaredValue, "podAnotations").severity, Severity::Warning);
}

#[test]
fn an_undeclared_key_is_a_fault_only_if_nothing_allows_for_it() {
    let with = |text| sound().edit("size: large", text);
    with("size: x{{ .Values.flavour }}").has(Code::UndeclaredValue, "flavour");
    with("size: x{{ .Values.ldap.url }}").has(Code::UndeclaredValue, "ldap");
    with("size: x{{ if and .Values.debug .Values.image.enabled }}y{{ end }}")
        .has(Code::UndeclaredValue, "image.enabled");
    for text in [
        "size: {{ .Values.flavour | default \"large\" }}",
        "size: {{ required \"set it\" .Values.flavour }}",
        "size: x{{ with .Values.ldap }}{{ .url }}{{ end }}",
        "size: x{{ (.Values.ldap).url | default \"\" }}",
        "size: x{{ range .Values.extras }}{{ .name }}{{ end }}",
        "size: x{{ .Values.global.flavour }}",
        "size: x{{ .Values.resources.flavour }}",
        "size: x{{ if .Values.env }}y{{ else }}{{ .Values.envs }}{{ end }}",
        "size: x{{ $_ := set .Values \"flavour\" 1 }}{{ .Values.flavour }}",
    ] {
        with(text).is_sound("");
    }
    with("size: x{{ .Values.flavour }}").with("values.yaml", "# flavour: mild\n").is_sound("");
    with("size: x{{ .Values.flavour }}").is_sound("flavour: mild");
}

#[test]
fn a_copied_block_is_blamed_at_the_path_that_was_not_changed() {
    for (right, wrong) in [
        ("if .Values.nodeSelector", "if .Values.affinity"),
        ("toYaml .Values.nodeSelector", "toYaml .Values.affinity"),
        ("with .Values.tolerations", "with .Values.affinity"),
        ("Values.autoscaling.minReplicas", "Values.autoscaling.maxReplicas"),
        ("Values.readinessProbe.timeoutSeconds", "Values.readinessProbe.periodSeconds"),
        ("Values.readinessProbe.periodSeconds", "Values.livenessProbe.periodSeconds"),
        ("memoryUtilizationPercentage | quote", "cpuUtilizationPercentage | quote"),
    ] {
        let mut draft = sound().edit(right, wrong);
        let fix = draft.has(Code::WrongValue, wrong).fix.unwrap();
        let edit = &fix.edits[0];
        draft.text_mut(&edit.location.file).replace_range(edit.bytes.clone(), &edit.replacement);
        assert!(draft.0 == sound().0, "the fix of {wrong} is {fix:?}");
    }
}

#[test]
fn a_switch_may_guard_another_value() {
    sound().edit("if .Values.env }}", "if .Values.debug }}").is_sound("");
    let secret = "{{- if .Values.secretName }}\n  key: {{ .Values.secretKey }}\n  {{- end }}";
    let draft = sound().with("values.yaml", "secretName: \"\"\nsecretKey: \"\"\n");
    draft.edit("size: large", secret).is_sound("");
}

#[test]
fn a_default_is_unused_only_if_nothing_can_read_it() {
    let unused = |draft: super::Draft| {
        let report = draft.check("");
        let found = report.diagnostics().iter().filter(|it| it.code == Code::UnusedDefault);
        Vec::from_iter(found.map(|it| it.message.split('`').nth(1).unwrap().to_owned()))
    };
    assert_eq!(unused(sound().edit("  tag:", "  digest: ''\n  tag:")), ["image.digest"]);
    let more = "port: 80\nbase: &base {a: 1}\nglobal: {zone: a}\nurl: '{{ .Values.port }}'\n";
    let draft = sound().with("values.yaml", more);
    assert_eq!(unused(draft.edit("size: large", "size: {{ tpl .Values.url . }}")), [""; 0]);
}

#[test]
fn default_must_not_replace_false_or_zero() {
    let draft = sound().edit("size: large", "size: x{{ .Values.debug | default true }}");
    draft.has(Code::SwallowedValue, "default true");
    sound()
        .edit("size: large", "size: x{{ .Values.debug | default false }}")
        .is_sound("debug: false");

    let draft =
        sound().edit("{{ .Values.replicaCount }}", "{{ .Values.replicaCount | default 1 }}");
    draft.is_sound("replicaCount: 2");
    assert_eq!(draft.level(Code::SwallowedValue, "replicaCount: 0"), Severity::Warning);
    // Such a default says that 0 stands for "not set".
    draft.edit("replicaCount: 1", "replicaCount: 0").is_sound("replicaCount: 0");
}

#[test]
fn a_misspelt_key_of_the_users_is_named_although_all_values_are_handed_on() {
    let all = "size: {{ toYaml .Values | sha256sum }}";
    let draft = sound().edit("size: large", all);
    for (values, meant) in [("replicaCont: 2", "replicaCount"), ("image: {tga: a}", "image.tag")] {
        let faults = draft.faults(values);
        assert_eq!(faults[0].code, Code::UnreadValue);
        assert_eq!(faults[0].help, Some(format!("did you mean `{meant}`?")));
    }
    draft.is_sound("somethingElse: 1");
    let draft = draft.edit("podAnnotations: {}", "podAnnotations: {http_port: a, zone1: a}");
    draft.is_sound("podAnnotations: {https_port: b, zone2: b}");
}
