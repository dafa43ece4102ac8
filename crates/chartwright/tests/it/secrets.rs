//! Neither errors nor `Debug` show a secret.

use std::collections::HashMap;

use chartwright::internal::ValuesInternals;
use chartwright::{Chart, KnownObjects, Values, render_text};
use chartwright_yaml::{Document, TreeOptions};

const MARKER: &str = "73914628";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: a, namespace: default}\nstringData: {a: x73914628}";

fn chart(template: &str) -> Chart {
    Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
        ("values.yaml", "token: 73914628"),
        ("templates/a.yaml", template),
    ])
    .unwrap()
}

fn assert_hidden(shown: impl std::fmt::Debug) {
    let shown = format!("{shown:?}");
    assert!(!shown.contains(MARKER), "{shown}");
}

#[test]
fn debug_shows_no_value() {
    let values = Values::new().set("password=73914628").unwrap();
    let settings = chart(SECRET).release("a").values(values.clone());
    let (release, trace) = settings.render_traced();
    let merged = settings.merged_values().unwrap();
    assert_hidden((&values, values.get("password"), &settings, &release, &trace));
    assert_hidden((&merged, &merged.values, merged.sources.locate(merged.values.origin)));

    let listed = "apiVersion: v2\nname: a\nversion: 1.0.0\n\
        dependencies: [{name: b, repository: 'https://ci:73914628@example.test'}]";
    assert_hidden(Chart::from_files([("Chart.yaml", listed)]).unwrap().metadata());
}

#[test]
fn a_type_that_does_not_fit_quotes_no_value() {
    #[derive(Debug, serde::Deserialize)]
    struct Numbers {
        #[serde(rename = "stringData")]
        _data: HashMap<String, u8>,
    }
    let release = chart(SECRET).release("a").render().unwrap();
    let error = release.manifests()[0].parse::<Numbers>().unwrap_err();
    assert!(error.message().contains("expected u8"), "{error}");
    assert_hidden((&error, error.location()));

    let values = Values::new().set("password=x73914628").unwrap();
    assert_hidden(values.get("password").unwrap().parse::<u8>());
}

#[test]
fn what_lookup_found_stays_out_of_a_refusal() {
    let template = r#"{{ fail (lookup "v1" "Secret" "default" "a").stringData.a }}"#;
    let known = KnownObjects::new().yaml("cluster", SECRET).unwrap();
    assert_hidden(
        chart(template)
            .release("a")
            .lookup(move |query| Ok(known.find(query)))
            .render()
            .unwrap_err(),
    );
}

#[test]
fn any_value_is_a_secret_if_it_comes_from_one() {
    let (document, options) = (Document::parse(SECRET).unwrap(), TreeOptions::new().source(0));
    let data = document.root().get("stringData").unwrap().to_tree(options).unwrap();
    let values = Values::new().tree("secret.yaml", SECRET.as_bytes(), data).unwrap();
    assert_hidden(
        render_text("{{ fail (print \"bad \" (upper .Values.a)) }}", values).unwrap_err(),
    );

    let values = Values::from_yaml("{user: alice, password: x73914628}").unwrap();
    let error = render_text("{{ fail (print \"bad \" .Values.user) }}", values).unwrap_err();
    assert_eq!(error.message(), "bad alice");
}

#[test]
fn any_value_is_a_secret_where_one_is_printed() {
    let values = Values::from_yaml("foo: x73914628").unwrap();
    let error = render_text("password: {{ semver .Values.foo }}", values).unwrap_err();
    assert_hidden((&error, error.location(), error.notes()));
}
