use serde_json::{Value, json};

use super::shop;

#[test]
fn a_value_leads_to_its_default_and_its_overrides() {
    let definition = |text: &str| shop().chosen("image: {tag: x}").template(text).definitions();
    assert_eq!(
        definition("{{ with .Values.image }}{{ .t‸ag }}"),
        ["values.yaml:4 tag", "dev.yaml:1 tag"]
    );
    assert_eq!(definition("{{ index .Values \"image\" \"n‸ame\" }}"), ["values.yaml:2 name"]);
    assert_eq!(definition("{{ .Values.auth.und‸eclared }}"), ["values.yaml:9 auth"]);
    assert_eq!(definition("{{ .Values.spare.p‸ort }}"), ["charts/db/values.yaml:1 port"]);
    assert_eq!(shop().chosen("main:\n  p‸ort: 1").definitions(), ["charts/db/values.yaml:1 port"]);
}

#[test]
fn what_is_in_an_archive_is_shown_in_a_copy() {
    assert_eq!(
        shop().template("{{ .Values.cache.s‸ize }}").definitions(),
        ["a copy of values.yaml:1 size"]
    );
    assert_eq!(
        shop().template("{{ include \"cache.s‸ize\" . }}").definitions(),
        ["a copy of _cache.tpl:1 cache.size"]
    );
}

#[test]
fn a_name_leads_to_the_definition_that_wins() {
    let text = "{{ define \"db.port\" }}1{{ end }}\n{{ template \"db.p‸ort\" . }}";
    assert_eq!(shop().template(text).definitions(), ["templates/a.yaml:1 db.port"]);
    let text = "{{ $a := 1 }}\n{{ if 1 }}{{ $a := 2 }}{{ end }}\n{{ $‸a }}";
    assert_eq!(shop().template(text).definitions(), ["templates/a.yaml:1 a"]);
}

#[test]
fn references_cross_helpers_subcharts_and_strings_for_tpl() {
    let shop = shop().chosen("note: '{{ .Values.global.domain }}'\nspare:\n  global: {domain: b}");
    let found =
        shop.template("{{ $g := .Values.global }}\n{{ dig \"dom‸ain\" 1 $g }}").references();
    let wanted = [
        "charts/db/templates/db.yaml:2",
        "dev.yaml:1",
        "dev.yaml:3",
        "templates/a.yaml:2",
        "values.yaml:13",
    ];
    assert_eq!(found, wanted.map(|it| format!("{it} domain")));
}

#[test]
fn a_key_in_a_dotted_string_is_a_reference() {
    let text = "{{ $v := .Values }}{{ range splitList \".\" \"auth.user\" }}{{ $v = index $v . }}{{ end }}\n{{ .Values.auth.us‸er }}";
    assert_eq!(
        shop().template(text).references(),
        ["templates/a.yaml:1 user", "templates/a.yaml:2 user", "values.yaml:10 user"]
    );
}

fn outline(symbols: &Value) -> String {
    let one = |it: &Value| match outline(&it["children"]) {
        inner if inner.is_empty() => it["name"].as_str().unwrap().to_owned(),
        inner => format!("{}({inner})", it["name"].as_str().unwrap()),
    };
    Vec::from_iter(symbols.as_array().into_iter().flatten().map(one)).join(" ")
}

#[test]
fn a_file_has_its_templates_objects_and_keys_as_symbols() {
    let text = "‸{{ define \"x\" }}\nhidden: 1\n{{ end }}\napiVersion: v1\nkind: Pod\nspec:\n{{- if .a }}\n  containers:\n  - name: {{ .b\n";
    let symbols = shop().template(text).ask("textDocument/documentSymbol", json!({})).unwrap();
    assert_eq!(outline(&symbols), "x Pod(apiVersion kind spec(containers([0](name))))");
}

#[test]
fn the_workspace_has_the_templates_and_values_of_all_charts() {
    let found = |query| {
        outline(&shop().template("‸").ask("workspace/symbol", json!({"query": query})).unwrap())
    };
    assert_eq!(found("imgtag"), "image.tag");
    assert_eq!(found("size"), "size cache.size");
}
