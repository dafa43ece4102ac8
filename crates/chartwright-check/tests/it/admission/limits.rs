//! Expressions that would take too long, or that are not CEL at all.

use chartwright_check::Code;

use super::{CONFIG, assert_says, codes, in_cluster, policy};

#[test]
fn an_expression_over_the_cost_limit_is_noted() {
    let nested = |body: &str| {
        format!("{}{body}{}", "[1, 2, 3, 4, 5, 6, 7, 8].all(x, ".repeat(12), ")".repeat(12))
    };
    let doubled = |start: &str, step: &str| {
        format!("[{start}]{}.size() == 1", format!(".map(x, {step})").repeat(40))
    };
    for expression in [
        nested("true"),
        nested("x / 0 == 1"),
        doubled("'ab'", "x + x"),
        doubled("[1]", "[x, x]"),
        doubled("'ab'", "x.replace('', x)"),
        doubled("'ab'", "'%s%s'.format([x, x])"),
        "lists.range(1000000000).size() > 0".to_owned(),
    ] {
        let report = in_cluster(&policy("configmaps", &expression)).manifests([("m.yaml", CONFIG)]);
        assert_eq!(codes(&report), [Code::UncheckedPolicy], "{expression}");
        assert_says(&report, "cost limit");
    }
}

#[test]
fn a_costly_expression_does_not_hide_the_next() {
    let rule = policy("configmaps", "lists.range(1000000000).size() > 0");
    let rule = rule.replace("\n---", "\n    - expression: object.data.a == 'c'\n---");
    let report = in_cluster(&rule).manifests([("m.yaml", CONFIG)]);
    assert_eq!(codes(&report), [Code::PolicyDenied, Code::UncheckedPolicy]);
}

#[test]
fn half_an_expression_is_never_a_pass() {
    let whole =
        r#"!([b'\x41', r"é"].exists(x, {'k': -1.5e3}[?'k'].hasValue() ? 0x1u > 0u : x.?a == x))"#;
    for (end, _) in whole.char_indices().skip(1) {
        let checker = in_cluster(&policy("configmaps", &whole[..end]));
        let report = checker.manifests([("m.yaml", CONFIG)]);
        assert_eq!(codes(&report), [Code::AdmissionWarning, Code::UncheckedPolicy], "{end}");
    }
}
