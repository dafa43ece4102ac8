use chartwright::internal::ErrorInternals;
use chartwright::{ErrorKind, Values};
use pretty_assertions::assert_eq;

use crate::chart;

#[test]
fn a_violation_points_at_the_value_and_does_not_repeat_it() {
    let schema = r#"{"properties": {"db": {"properties": {"key": {"pattern": "^k"}}}}}"#;
    let values = Values::new().yaml("dev.yaml", "db:\n  key: hunter2\n").unwrap();
    let error =
        chart(&[("values.schema.json", schema)]).release("r").values(values).render().unwrap_err();
    assert_eq!(
        error.to_string(),
        "dev.yaml:2:3: `db.key` breaks the schema of app: does not match pattern '^k'"
    );
    assert!(
        error
            .helm_message()
            .ends_with("app:\n- at '/db/key': 'hunter2' does not match pattern '^k'\n")
    );
}

#[test]
fn an_invalid_schema_points_at_its_keyword() {
    let schema = "{\n\"properties\": {\"a\": {\n\"type\": \"str\"}}}";
    let error = chart(&[("values.schema.json", schema)]).release("r").render().unwrap_err();
    assert_eq!((error.kind(), error.location().unwrap().line), (ErrorKind::Schema, 3));
}

#[test]
fn a_remote_reference_is_followed_only_by_the_render_that_allows_it() {
    let schema =
        r#"{"properties": {"port": {"$ref": "https://example.test/a/all.json#/$defs/port"}}}"#;
    let release =
        chart(&[("values.schema.json", schema), ("values.yaml", "port: 80")]).release("r");
    let allowed = release.clone().schema_loader(|url| match url {
        "https://example.test/a/all.json" => {
            Ok(br#"{"$defs": {"port": {"$ref": "../port.json"}}}"#.to_vec())
        }
        "https://example.test/port.json" => Ok(br#"{"maximum": 65535}"#.to_vec()),
        _ => Err("not found".into()),
    });
    assert!(allowed.render().is_ok());
    let error = allowed.values(Values::new().set("port=70000").unwrap()).render().unwrap_err();
    assert!(error.message().ends_with("maximum: got 70000, want 65535"), "{error}");
    assert!(release.render().unwrap_err().help().unwrap().contains("--allow-remote-schemas"));
}

#[test]
fn a_pattern_is_charged_for_its_search() {
    let mut limits = chartwright::Limits::default();
    limits.steps = 100_000;
    let long = "a".repeat(1000);
    for (schema, values) in [
        (r#"{"properties": {"a": {"pattern": "a{900}b"}}}"#, format!("a: {long}")),
        (r#"{"patternProperties": {"a{900}b": true}}"#, format!("{long}: 1")),
    ] {
        let chart = chart(&[("values.schema.json", schema), ("values.yaml", &values)]);
        let error = chart.release("r").limits(limits).render().unwrap_err();
        assert!(error.to_string().contains("--max-steps"), "{schema}: {error}");
    }
}
