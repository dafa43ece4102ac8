//! Contexts, definitions, files and the arguments of functions.

use chartwright::Chart;
use chartwright_check::{Checker, Code, Severity};

use super::sound;

#[test]
fn the_dot_of_a_loop_is_not_the_top_context() {
    for (right, wrong) in [
        ("$.Values.replicaCount", ".Values.replicaCount"),
        ("\"web.name\" $ }}", "\"web.name\" . }}"),
    ] {
        assert!(sound().edit(right, wrong).has(Code::WrongContext, wrong).fix.is_some());
    }
}

#[test]
fn a_definition_may_take_the_context_alone_or_in_a_dict() {
    let helpers = r#"
{{- define "either" }}{{ if and (hasKey . "top") (hasKey . "n") }}{{ .top.Chart.Name }}
{{- else }}{{ .Chart.Name }}{{ end }}{{ end }}
{{- define "mixed" }}{{ .top.Chart.Name }}{{ .Release.Name }}{{ end }}"#;
    let calling = |call| sound().with("templates/_helpers.tpl", helpers).edit("large", call);
    calling(r#"{{ include "either" . }}{{ include "either" (dict "top" . "n" 1) }}"#).is_sound("");
    let fault =
        calling(r#"{{ include "mixed" (dict "top" .) }}"#).has(Code::WrongContext, "define");
    assert_eq!(fault.help.unwrap(), "write `.top.Release`");
}

#[test]
fn a_misspelt_definition_file_or_builtin_is_named() {
    for (right, wrong, code, meant) in [
        ("name\" $ }}", "nam\" $ }}", Code::UndefinedTemplate, "web.name"),
        ("\"files/run.sh\"", "\"run.sh\"", Code::MissingFile, "files/run.sh"),
        (".Release.Namespace", ".Release.namespace", Code::UnknownBuiltin, ".Release.Namespace"),
        ("large", "{{ .Chart.appVersion }}", Code::UnknownBuiltin, ".Chart.AppVersion"),
        ("large", "{{ .values.debug }}", Code::UnknownBuiltin, ".Values"),
        ("large", "{{ .replicaCount }}", Code::UnknownBuiltin, ".Values.replicaCount"),
    ] {
        let fault = sound().edit(right, wrong).has(code, wrong);
        assert_eq!(fault.help.unwrap(), format!("did you mean `{meant}`?"));
    }
}

#[test]
fn a_file_may_be_absent_if_the_template_tests_for_it() {
    sound().edit("large", "x{{ with .Files.Get \"extra.txt\" }}{{ . }}{{ end }}").is_sound("");
    let computed = "{{ .Files.Get (printf \"files/%s.sh\" .Release.Name) | quote }}";
    let level =
        sound().edit("large", computed).level(Code::MissingFile, "autoscaling: {enabled: true}");
    assert_eq!(level, Severity::Warning);
}

#[test]
fn a_file_that_helmignore_hides_is_reported_with_that_line() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in &sound().with(".helmignore", ".git/\nfiles/\n").0 {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let report = Checker::new().release(&Chart::load(folder.path()).unwrap().release("r"));
    let [fault] = report.diagnostics() else { panic!("{report:#?}") };
    assert_eq!((fault.code, fault.related[0].location.line), (Code::MissingFile, 2));
}

#[test]
fn arguments_must_suit_their_function() {
    let tag = ".Values.image.tag | default .Chart.AppVersion";
    for (right, wrong) in [
        ("(int .Values.autoscaling.maxReplicas)", ".Values.autoscaling.maxReplicas"),
        ("large", "x{{ eq .Values.debug \"true\" }}"),
        ("large", "{{ .Values.replicaCount | b64enc }}"),
        ("large", "x{{ until .Values.replicaCount | len }}"),
        ("large", "{{ ternary \"a\" \"b\" (and .Values.debug .Values.image.tag) }}"),
        ("large", "{{ dict \"a\" 1 2 \"b\" 3 | toJson | quote }}"),
        ("large", "{{ .Values.image.tag | quote | default \"v1\" }}"),
        (tag, "default .Values.image.tag .Chart.AppVersion"),
    ] {
        sound().edit(right, wrong).has(Code::WrongArgument, wrong);
    }
    for text in [
        "x{{ gt .Values.replicaCount 1.0 }}",
        "x{{ if kindIs \"string\" .Values.debug }}{{ eq .Values.debug \"auto\" }}{{ end }}",
        "{{ default \"v1\" .Values.image.tag | quote }}",
    ] {
        sound().edit("large", text).is_sound("");
    }
}

#[test]
fn merge_must_not_change_what_the_items_of_a_loop_share() {
    assert!(sound().edit("merge (dict) ", "merge ").has(Code::LeakingMerge, "merge").fix.is_some());
}

#[test]
fn the_word_false_is_true() {
    let draft = sound().edit("}}true{{ end", "}}true{{ else }}false{{ end");
    assert_eq!(draft.has(Code::FalseAsText, "if include").severity, Severity::Warning);
    assert_eq!(draft.level(Code::FalseAsText, "debug: true"), Severity::Note);
    draft
        .edit("if include \"web.debug\" .", "if eq (include \"web.debug\" .) \"true\"")
        .is_sound("");
}

#[test]
fn a_range_of_versions_needs_a_suffix() {
    assert!(sound().edit("1.29-0", "1.29").has(Code::VersionSuffix, "1.29").fix.is_some());
    sound().edit(">=1.29-0", "<1.19").is_sound("");
}
