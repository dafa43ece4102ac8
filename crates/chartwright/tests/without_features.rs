//! The library with no Cargo feature: `cargo test -p chartwright --no-default-features --test without_features`.
#![cfg(not(any(feature = "crypto", feature = "deep-nesting", feature = "toml")))]

use chartwright::{Chart, Values, render_text};

#[test]
fn an_ordinary_chart_renders() {
    let chart =
        Chart::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/training")).unwrap();
    assert_eq!(chart.release("r").render().unwrap().objects().unwrap().len(), 7);
}

#[test]
fn a_function_that_is_left_out_fails_with_its_features_name() {
    for (call, feature) in
        [("genCA `a` 1", "`crypto`"), ("bcrypt `a`", "`crypto`"), ("fromToml ``", "`toml`")]
    {
        let error = render_text(&format!("{{{{ {call} }}}}"), Values::new()).unwrap_err();
        assert!(error.message().contains(feature), "{error}");
    }
}

/// Tests run unoptimised, on stacks of 2 MiB.
#[test]
fn deep_input_is_refused_before_the_stack_overflows() {
    let nested = |open: &str, close: &str| [open.repeat(900), close.repeat(900)].concat();
    let deep_work = format!(
        "{{{{ $_ := fromYaml `a: {}` | toYaml }}}}{{{{ regexMatch `{}a{}` `a` }}}}",
        ["[".repeat(90), "]".repeat(90)].concat(),
        "(".repeat(14),
        ")*".repeat(14)
    );
    for template in [
        format!(
            "{{{{ define `a` }}}}{deep_work}{{{{ include `a` . }}}}{{{{ end }}}}{{{{ include `a` . }}}}"
        ),
        format!("{{{{ {} }}}}", nested("(print ", ")")),
        format!("{{{{ regexMatch `{}` `a` }}}}", nested("(", ")"))
            .replace("regexMatch", "mustRegexMatch"),
        "{{ $a := dict }}{{ range until 900 }}{{ $a = dict `a` $a }}{{ end }}{{ $a }}".into(),
    ] {
        assert!(render_text(&template, Values::new()).is_err(), "{template:.60}");
    }
    let error = Values::from_yaml(format!("a: {}", nested("[", "]"))).unwrap_err();
    assert!(error.to_string().contains("`deep-nesting`"), "{error}");
}
