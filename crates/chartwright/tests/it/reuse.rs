//! An `include` is reused only where running it again would print the same.

use std::sync::atomic::{AtomicI64, Ordering};

use chartwright::{ErrorKind, Limits, ReleaseBuilder, RenderedFile};
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::chart;

/// Makes a helper long enough to be kept.
const WORK: &str = "{{ range 30 }}{{ $_ := 0 }}{{ end }}";

/// Each of `files` is a template, and they run in this order.
fn release(helpers: &[(&str, &str)], files: &[&str]) -> ReleaseBuilder {
    let define = |(name, body): &_| format!("{{{{ define {name:?} }}}}{WORK}{body}{{{{ end }}}}");
    let helpers = String::from_iter(helpers.iter().map(define));
    let names = Vec::from_iter((0..files.len()).rev().map(|it| format!("templates/{it}.txt")));
    let mut all = vec![("values.yaml", "a: {b: {c: 1}}"), ("templates/_helpers.tpl", &helpers)];
    all.extend(names.iter().map(String::as_str).zip(files.iter().copied()));
    chart(&all).release("r").seed(1)
}

fn joined(files: chartwright::Result<Vec<RenderedFile>>) -> String {
    let text = |file: &RenderedFile| String::from_utf8_lossy(file.bytes()).into_owned();
    let files = files.map(|files| files.iter().rev().map(text).collect());
    files.unwrap_or_else(|error| format!("{:?}", error.kind()))
}

/// What `template` prints, where `H(dot)` includes `helper`.
fn printed(helper: &str, template: &str) -> String {
    let template = template.replace("H(", "{{ include \"h\" ").replace(")H", " }}");
    joined(release(&[("h", helper)], &[&template]).render_files())
}

fn limited(release: ReleaseBuilder, change: impl FnOnce(&mut Limits)) -> ReleaseBuilder {
    let mut limits = Limits::default();
    change(&mut limits);
    release.limits(limits)
}

#[test]
fn a_repeated_call_takes_no_more_memory_in_any_file() {
    let helper = [("h", r#"{{ $.top.Release.Name | repeat 300000 }}"#)];
    let file = r#"{{ range 2 }}{{ include "h" (dict "top" $ "l" (list 1)) | len }} {{ end }}"#;
    let release = limited(release(&helper, &[file; 8]), |it| it.memory = 4 << 20);
    assert_eq!(joined(release.render_files()), "300000 ".repeat(16));
    assert_eq!(release.render_files_traced().0.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_change_between_two_calls_shows() {
    let set = |target| format!(r#"{{{{ $_ := set {target} "c" 2 }}}}"#);
    assert_eq!(printed("{{ .Values.a.b.c }}", &format!("H(.)H{}H(.)H", set(".Values.a.b"))), "12");
    let call = r#"H((dict "m" $m))H"#;
    let template = format!(r#"{{{{ $m := dict "c" 1 }}}}{call}{}{call}"#, set("$m"));
    assert_eq!(printed("{{ .m.c }}", &template), "12");
    let template = r#"{{ $l := splitList "" "badcfehgj" }}H($l)H{{ $_ := sortAlpha $l }}H($l)H"#;
    assert_eq!(printed("{{ first . }}", template), "ba");
}

#[test]
fn a_call_that_changes_something_runs_again() {
    for map in [".Values.a.b", ".Values.AsMap", "."] {
        let helper = format!(r#"{{{{ (set {map} "n" (add1 {map}.n)).n }}}}"#).replace("..", ".");
        assert_eq!(printed(&helper, "H(.)HH(.)HH(.)H"), "123", "{map}");
    }
    let helpers =
        [("outer", r#"{{ include "inner" . }}"#), ("inner", r#"{{ (set . "n" (add1 .n)).n }}"#)];
    let file = r#"{{ range 3 }}{{ include "outer" $ }}{{ end }}"#;
    assert_eq!(joined(release(&helpers, &[file]).render_files()), "123");
}

#[test]
fn other_arguments_give_another_answer() {
    let dots = ["1", "1.0", "(int64 1)", r#""1""#, "(list 1)", "(list 1.0)", "(list)", "(dict)"];
    let dots =
        dots.into_iter().chain([r#"(dict "a" 1)"#, r#"(dict "b" 1)"#, ".Values", ".Values.AsMap"]);
    let helper = r#"{{ printf "%T %#v;" . . }}"#;
    let calls = Vec::from_iter(dots.map(|dot| format!("H({dot})H")));
    let apart = String::from_iter(calls.iter().map(|call| printed(helper, call)));
    assert_eq!(printed(helper, &calls.concat()), apart);
}

#[test]
fn random_text_and_the_callers_functions_are_never_reused() {
    let text = printed("{{ randAlpha 20 }}", "H(.)HH(.)H");
    assert_ne!(text[..20], text[20..]);

    let count = AtomicI64::new(0);
    let release = release(&[("h", "{{ next }}")], &[r#"{{ include "h" . }}"#; 3])
        .function("next", move |_| Ok(count.fetch_add(1, Ordering::Relaxed).into()));
    assert_eq!(joined(release.render_files()), "012");
}

#[test]
fn each_file_sees_its_own_name() {
    for name in [".Template.Name", r#"(index . "Template").Name"#, "(deepCopy .).Template.Name"] {
        let helper = format!("{{{{ base {name} }}}} ");
        let release = release(&[("h", &helper)], &[r#"{{ include "h" . }}"#; 3]);
        assert_eq!(joined(release.render_files()), "2.txt 1.txt 0.txt ", "{name}");
    }
}

#[test]
fn a_thing_equals_itself_where_its_like_does_not() {
    let call = r#"{{ include "h" . }} "#;
    let first = format!(r#"{{{{ $_ := set .Values "t" .Template }}}}{call}"#);
    let release = release(&[("h", "{{ deepEqual .Template .Values.t }}")], &[&first, call]);
    assert_eq!(joined(release.render_files()), "true false ");

    let template = r#"{{ $n := float64 "NaN" }}{{ $l := list $n -}}
        H((dict "a" $l "b" $l))H H((dict "a" $l "b" (list $n)))H"#;
    assert_eq!(printed("{{ deepEqual .a .b }}", template), "true false");
}

#[test]
fn calls_that_are_dropped_leave_nothing_in_the_memory_of_the_render() {
    let file = r#"{{ $long := repeat 200 "x" }}{{ $dot := list $long $long $long -}}
        {{ range 3000 }}{{ include "h" $dot }}{{ $_ := set $.Values "n" 1 }}{{ end }}ok"#;
    let release = limited(release(&[("h", "")], &[file]), |it| it.memory = 1 << 20);
    assert_eq!(joined(release.render_files()), "ok");
}

#[test]
fn a_definition_inside_tpl_hides_the_kept_call_while_it_lasts() {
    let helpers = [("outer", r#"{{ include "inner" 0 }}"#), ("inner", "a")];
    let call = r#"{{ include "outer" 0 }}"#;
    let file =
        format!(r#"{call}{{{{ tpl `{{{{ define "inner" }}}}b{{{{ end }}}}{call}` . }}}}{call}"#);
    assert_eq!(joined(release(&helpers, &[&file]).render_files()), "aba");
}

#[test]
fn reuse_gets_no_render_past_a_limit() {
    let down = r#"{{ if . }}{{ include "h" (sub . 1) }}{{ end }}"#;
    assert_eq!(printed(down, "H(600)Hok"), "ok");
    assert_eq!(printed(down, "H(600)HH(1200)H"), printed(down, "H(1200)H"));
    assert_ne!(printed(down, "H(1200)H"), "");
    let rising = "{{ range list 200 400 600 800 1000 1200 }}H((int64 .))H{{ end }}";
    assert_eq!(printed(down, rising), printed(down, "H(1200)H"));
    let rising = r#"{{ range 20 }}{{ include "h" (int64 .) }}{{ end }}"#;
    let deep = limited(release(&[("h", down)], &[rising]), |it| it.depth = 30);
    assert_eq!(joined(deep.render_files()), "Limit");

    let file = r#"{{ include "h" . | len }}{{ repeat 600 "y" }}{{ include "h" . | len }}"#;
    let long = release(&[("h", r#"{{ repeat 600 "x" }}"#)], &[file]);
    assert_eq!(joined(limited(long, |it| it.output = 1000).render_files()), "Limit");

    let twice = r#"{{ if . }}{{ include "h" (sub . 1) }}{{ include "h" (sub . 1) }}{{ end }}"#;
    let release = release(&[("h", twice)], &[r#"{{ include "h" 60 }}"#]);
    let error = limited(release, |it| it.steps = 200_000).render_files().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

/// Actions that read or change the maps around them, or include one of the helpers before `below`.
fn actions(below: usize) -> impl Strategy<Value = String> {
    let map = || {
        prop::sample::select(
            &[".", ".m", ".m", "$own", "$own", ".Values.a", "(.Template | default $own)"][..],
        )
    };
    let action = (0..12, map(), map(), 0..below.max(1)).prop_map(
        move |(kind, one, other, helper)| match kind {
            0 => format!(r#"{{{{ $_ := set {one} "c" (add1 (get {other} "c")) }}}}"#),
            1 => format!(r#"{{{{ $_ := merge {one} (pick {other} "c") }}}}"#),
            2..5 if below > 0 => format!(r#"{{{{ include "{helper}" . }}}}"#),
            5..9 if below > 0 => {
                format!(r#"{{{{ include "{helper}" (dict "m" {one} "Values" .Values) }}}}"#)
            }
            _ => format!(r#"{{{{ pick {one} "c" "Name" }}}}"#),
        },
    );
    let start = r#"{{ $own := dict }}"#;
    prop::collection::vec(action, 1..5).prop_map(move |all| format!("{start}{}", all.concat()))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::with_cases(512) })]

    /// A traced render reuses nothing.
    #[test]
    fn reuse_changes_no_output(helpers in (actions(0), actions(1), actions(2)), file in actions(3)) {
        let helpers = [("0", &*helpers.0), ("1", &*helpers.1), ("2", &*helpers.2)];
        let file = format!("{{{{ range 2 }}}}{{{{ with $ }}}}{file}{{{{ end }}}}{{{{ end }}}}");
        let release = release(&helpers, &[r#"{{ $_ := set . "m" dict }}"#, &file, &file]);
        let traced = release.render_files_traced().0;
        prop_assert!(traced.is_ok(), "{traced:?}");
        prop_assert_eq!(joined(release.render_files()), joined(traced));
    }
}
