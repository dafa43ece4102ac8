//! Values across versions.

use chartwright_check::diff::ValueReuse;

use super::*;

fn printing(key: &str, defaults: &str, values: &str) -> ReleaseBuilder {
    let template = format!("{CONFIG}  a: {{{{ .Values.{key} | quote }}}}");
    release(&[("templates/a.yaml", &template), ("values.yaml", defaults)], values)
}

#[test]
fn the_key_that_fills_the_same_field_has_taken_the_place_of_a_dropped_one() {
    let values = "db: {size: big}";
    let found = diff(
        printing("db.size", "db: {size: small}", values),
        printing("storage.size", "storage: {size: tiny}\ndbs: {}", values),
    );
    assert_eq!(findings(&found), ["warning dropped-value"]);
    assert_says(&found, "the old chart read `db.size`, and the new one ignores it");
    assert_says(&found, "`storage.size` has taken its place");
}

#[test]
fn a_dropped_key_that_printed_nothing_is_matched_by_its_name() {
    let chart = |key: &str, defaults| {
        let template =
            format!("{CONFIG}  a: b\n{{{{- if .Values.{key} }}}}\n  c: d\n{{{{- end }}}}");
        release(&[("templates/a.yaml", &template), ("values.yaml", defaults)], "debug: true")
    };
    let found =
        diff(chart("debug", "debug: false"), chart("logging.debug", "logging: {debug: false}"));
    assert_says(&found, "`logging.debug` has taken its place");
}

#[test]
fn a_key_that_neither_chart_reads_is_reported_only_when_it_is_added() {
    let chart = |values| printing("mode", "mode: fast", values);
    assert_eq!(findings(&diff(chart("mod: safe"), chart("mod: safe"))), [""; 0]);
    assert_eq!(findings(&diff(chart(""), chart("mod: safe"))), ["warning unread-value"]);
}

#[test]
fn only_the_changed_defaults_that_reach_the_release_are_listed() {
    let upgrade = |values| {
        diff(
            printing("mode", "mode: fast\nidle: 1", values),
            printing("mode", "mode: safe\nidle: 2", values),
        )
    };
    assert_says(&upgrade(""), "release:\n    mode: fast → safe\n\n");
    assert_eq!(upgrade("mode: mine").changed_defaults(), []);
}

#[test]
fn old_values_return_as_in_helm() {
    let template =
        format!("{CONFIG}  a: {{{{ list .Values.d .Values.old .Values.new | join \" \" }}}}");
    let chart = |defaults, values| {
        release(&[("templates/a.yaml", &template), ("values.yaml", defaults)], values)
    };
    for (reuse, given, expected) in [
        (ValueReuse::IfNoneGiven, "", "d2 mine"),
        (ValueReuse::IfNoneGiven, "new: too", "d2 too"),
        (ValueReuse::Reset, "", "d2"),
        (ValueReuse::Reuse, "new: too", "d1 mine too"),
        // The old values are in the defaults too, where the null does not reach them.
        (ValueReuse::Reuse, "new: too\nold: null", "d1 mine too"),
        (ValueReuse::ResetThenReuse, "new: too", "d2 mine too"),
        (ValueReuse::ResetThenReuse, "old: null", "d2"),
    ] {
        let upgrade = Upgrade::new(chart("d: d1", "old: mine"), chart("d: d2", given)).reuse(reuse);
        let found = Checker::new().upgrade(&upgrade);
        assert_eq!(found.changes()[0].fields[0].new, Some(expected.into()), "{reuse:?} {given}");
    }
}

#[test]
fn a_default_that_reused_values_hide_is_explained() {
    let upgrade = Upgrade::new(printing("a", "a: b", ""), printing("c.d", "c: {d: e}", ""));
    let found = Checker::new().upgrade(&upgrade.reuse(ValueReuse::Reuse));
    assert_says(&found, "the new side does not render");
    assert_says(&found, "help: upgrade with --reset-then-reuse-values");
}

#[test]
fn a_default_that_is_gone_counts_only_if_the_new_chart_still_reads_it() {
    let gone = |key| {
        diff(printing("mode", "mode: fast", ""), printing(key, "", "")).changed_defaults().len()
    };
    assert_eq!(["mode", "other"].map(gone), [1, 0]);
}

#[test]
fn values_that_return_unasked_are_mentioned() {
    assert_says(&diff(printing("a", "", "a: b"), printing("a", "", "")), "Helm keeps the old ones");
}
