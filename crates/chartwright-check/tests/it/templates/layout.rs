//! Line breaks, separators and indentation.

use chartwright_check::Code;

use super::sound;

#[test]
fn a_lost_line_break_is_blamed_on_what_removed_it() {
    for (right, wrong) in [
        ("toYaml .Values.nodeSelector | nindent", "toYaml .Values.nodeSelector | indent"),
        ("with .Values.affinity }}", "with .Values.affinity -}}"),
        ("cpu: {{ .Values", "cpu: {{- .Values"),
        ("if include \"web.debug\" . }}", "if include \"web.debug\" . -}}"),
    ] {
        assert!(sound().edit(right, wrong).has(Code::JoinedLines, wrong).fix.is_some(), "{wrong}");
    }
}

#[test]
fn the_objects_of_a_loop_need_a_separator_on_its_own_line() {
    sound().edit("---\n", "").has(Code::MissingSeparator, "range .Values.tenants");
    sound()
        .edit("---\n", "---\n{{- if .name -}}\n")
        .with("templates/tenants.yaml", "{{- end }}")
        .has(Code::JoinedLines, "if .name");
    sound().edit(".Values.tenants }}", ".Values.tenants -}}").has(Code::JoinedLines, "replicas:");
}

#[test]
fn a_block_must_start_under_its_key() {
    let right = "{{- toYaml .Values.nodeSelector | nindent 8 }}";
    for (wrong, has_fix) in [
        ("{{ toYaml .Values.nodeSelector | indent 8 }}", true),
        ("{{- toYaml .Values.nodeSelector | nindent 6 }}", true),
        ("{{- toYaml .Values.nodeSelector | nindent 2 }}", true),
        ("{{ toYaml .Values.nodeSelector }}", false),
    ] {
        let fault = sound().edit(right, wrong).has(Code::WrongIndent, wrong);
        assert_eq!(fault.fix.is_some(), has_fix, "{wrong}");
    }
    let draft = sound().edit("{{- toYaml .Values.env | nindent 12 }}", "{{ toYaml .Values.env }}");
    draft.has(Code::WrongIndent, "env:");
}

#[test]
fn a_line_in_a_branch_must_fit_the_one_before_it() {
    sound().edit("  - --debug", "    - --debug").has(Code::WrongIndent, "--debug");
    sound().edit("  size: large", "    size: large").has(Code::WrongIndent, "size");
    sound().edit("  memory: {{", "   memory: {{").has(Code::WrongIndent, "memory");
    sound().edit("    echo done", "  echo done").has(Code::WrongIndent, "echo");
}

#[test]
fn other_sound_layouts_pass() {
    let block = "        {{- toYaml .Values.nodeSelector | nindent 8 }}";
    for (usual, other) in [
        (block, "{{ toYaml .Values.nodeSelector | indent 8 }}"),
        (block, "        {{ toYaml .Values.nodeSelector | nindent 8 }}"),
        (block, "        {{ toYaml .Values.nodeSelector | indent 8 | trim }}"),
        (block, "        {{ toJson .Values.nodeSelector }}"),
        (".Values.env | nindent 12", ".Values.env | nindent 10"),
        ("size: large", "size: {{ toYaml .Values.image.tag | indent 2 }}"),
        ("size: large", "size: {{ if .Values.debug -}} a {{- else -}} b {{- end }}"),
        ("echo done", "note: done\n    {{- end }}{{ if .Values.debug }}\n      more: text"),
    ] {
        sound().edit(usual, other).is_sound("");
    }
}
