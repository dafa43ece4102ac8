//! What is said about custom resources that cannot be checked in full, and the limits of CEL.

use chartwright_check::{Checker, Code};

const THING: &str = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n\
                     spec: {size: 3, name: web-1, tags: [a, b], wait: 90s, my-key: 1}\n";

fn codes_with_rule(rule: &str) -> Vec<Code> {
    let spec = serde_json::json!({
        "type": "object",
        "x-kubernetes-validations": [{"rule": rule}],
        "x-kubernetes-preserve-unknown-fields": true,
        "properties": {"wait": {"type": "string", "format": "duration"}, "mode": {"type": "string", "default": "fast"}},
    });
    let crd = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
         spec: {{group: example.com, names: {{kind: Thing}}, versions: [{{name: v1, served: true, \
         schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {spec}}}}}}}}}]}}"
    );
    let report = Checker::new().crds("crd.yaml", crd).manifests([("m.yaml", THING)]);
    report.diagnostics().iter().map(|finding| finding.code).collect()
}

#[test]
fn the_metadata_of_a_kind_with_no_crd_is_checked() {
    for (entry, code) in [("team: a", Code::UnknownField), ("labels: {a: 1}", Code::WrongType)] {
        let thing = THING.replace("{name: a}", &format!("{{name: a, {entry}}}"));
        let report = Checker::new().manifests([("a.yaml", thing)]);
        let codes: Vec<_> = report.diagnostics().iter().map(|finding| finding.code).collect();
        assert_eq!(codes, [code, Code::MissingCrd]);
    }
}

#[test]
fn a_kind_with_no_crd_is_noted_once() {
    let other = THING.replace("{name: a}", "{name: b}");
    let report = Checker::new().manifests([("a.yaml", THING), ("b.yaml", other.as_str())]);
    let codes: Vec<_> = report.diagnostics().iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::MissingCrd]);
}

#[test]
fn a_rule_holds_and_its_negation_fails() {
    for rule in [
        "self.size * 2 + 1 == 7 && 7 % self.size < 2",
        "self.mode == 'fast' && self.my__dash__key == 1",
        "self.name.matches('^[a-z]+-\\\\d$') && self.name.split('-')[0].size() == 3",
        "self.tags.exists_one(tag, tag in ['a', 'c']) && self.tags.all(tag, size(tag) == 1)",
        "self.tags.filter(tag, tag != 'a').map(tag, tag + '!') == ['b!']",
        "self.wait > duration('1m') ? !has(self.absent) : false",
        "self.absent == 1 || self.?absent.orValue(2) == 2",
    ] {
        assert_eq!(codes_with_rule(rule), [], "{rule}");
        assert_eq!(codes_with_rule(&format!("!({rule})")), [Code::RuleFailed], "{rule}");
    }
    assert_eq!(codes_with_rule("self.absent == 1"), [Code::RuleFailed]);
    assert_eq!(codes_with_rule("self.size != oldSelf.size"), []);
}

#[test]
fn a_rule_beyond_the_evaluator_is_noted_and_never_guessed() {
    let nested = format!("{}true{}", "(".repeat(10_000), ")".repeat(10_000));
    let chained = format!("0{} == 1", " + 0".repeat(10_000));
    let costly = format!("{}true{}", "[1, 2, 3, 4, 5, 6, 7, 8].all(x, ".repeat(20), ")".repeat(20));
    for rule in
        ["isNew(self.name)", "self.size > 5 || isNew(self.name)", &nested, &chained, &costly]
    {
        assert_eq!(codes_with_rule(rule), [Code::UncheckedRule]);
    }
}

#[test]
fn patterns_and_rules_share_one_bound_on_their_work() {
    let codes = |schema: serde_json::Value, item: &str, items: usize| -> Vec<Code> {
        let crd = format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
             spec: {{group: example.com, names: {{kind: Thing}}, versions: [{{name: v1, served: true, schema: \
             {{openAPIV3Schema: {{type: object, properties: {{spec: {{type: array, items: {schema}}}}}}}}}}}]}}"
        );
        let list = vec![item; items].join(", ");
        let thing = format!(
            "apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: a}}\nspec: [{list}]"
        );
        let report = Checker::new().crds("crd.yaml", crd).manifests([("m.yaml", thing)]);
        report.diagnostics().iter().map(|finding| finding.code).collect()
    };
    let pattern =
        serde_json::json!({"type": "string", "pattern": format!("{}b", "a{0,999}".repeat(20))});
    assert_eq!(codes(pattern.clone(), "a", 1), [Code::InvalidValue]);
    assert_eq!(codes(pattern, &"a".repeat(10_000), 1), [Code::UncheckedRule]);

    let rule = format!("{}true{}", "[1, 2, 3, 4, 5, 6, 7, 8].all(x, ".repeat(5), ")".repeat(5));
    let rule = serde_json::json!({"type": "string", "x-kubernetes-validations": [{"rule": rule}]});
    assert_eq!(codes(rule.clone(), "a", 1), []);
    assert_eq!(codes(rule, "a", 1000), [Code::UncheckedRule]);
}

#[test]
fn the_deepest_schema_fits_the_stack_and_a_deeper_one_is_refused() {
    let crd = |depth: usize| {
        let schema = format!(
            "{}{{type: string}}{}",
            "{type: array, items: ".repeat(depth),
            "}".repeat(depth)
        );
        format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
             metadata: {{name: things.example.com}}\n\
             spec: {{group: example.com, scope: Cluster, names: {{kind: Thing, plural: things}}, versions: [{{name: v1, \
             served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {schema}}}}}}}}}]}}\n\
             ---\napiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: a}}\nspec: {}a{}",
            "[".repeat(depth),
            "]".repeat(depth),
        )
    };
    assert_eq!(Checker::new().manifests([("m.yaml", &*crd(190))]).diagnostics(), []);
    assert_eq!(
        Checker::new().manifests([("m.yaml", &*crd(5000))]).diagnostics()[0].code,
        Code::InvalidYaml
    );
}
