use chartwright::internal::{ErrorInternals, check_release_name};
use chartwright::{Chart, Error, ErrorKind, KnownObjects, Values};
use pretty_assertions::assert_eq;

use crate::chart;

fn failure(files: &[(&str, &str)]) -> Error {
    chart(files).release("r").render().unwrap_err()
}

fn place(error: &Error) -> (&str, usize) {
    let location = error.location().unwrap();
    (&location.file, location.line)
}

#[test]
fn a_failure_lists_the_calls_that_led_to_it() {
    let error = failure(&[
        (
            "templates/_helpers.tpl",
            "{{ define \"host\" }}\n{{ required \"set a host\" .Values.host }}\n{{ end }}",
        ),
        ("templates/a.yaml", "a: 1\nb: 2\nc: {{ include \"host\" . }}\n"),
    ]);
    assert_eq!((error.kind(), error.message()), (ErrorKind::Refused, "set a host"));
    assert_eq!(place(&error), ("app/templates/_helpers.tpl", 2));
    let call = error.notes()[0].location.as_ref().unwrap();
    assert_eq!((call.file.as_str(), call.line), ("app/templates/a.yaml", 3));
    assert_eq!(error.helm_message(), "execution error at (app/templates/a.yaml:3:6): set a host");
}

#[test]
fn a_fault_in_a_tpl_string_is_placed_in_the_values_file() {
    let error = failure(&[
        ("values.yaml", "a: 1\ntext: |\n  fine\n  {{ .Values.no.such }}\n"),
        ("templates/a.yaml", "a: {{ tpl .Values.text . }}"),
    ]);
    assert_eq!(place(&error), ("app/values.yaml", 4));
}

#[test]
fn lines_count_from_the_start_of_a_file_of_several_documents() {
    let error = Values::new().yaml("dev.yaml", "a: 1\n---\nb: 2\n c: 3\n").unwrap_err();
    assert_eq!((error.kind(), place(&error)), (ErrorKind::Values, ("dev.yaml", 4)));
}

#[test]
fn a_missing_dependency_is_named_in_the_words_that_argo_cd_looks_for() {
    let error = failure(&[("requirements.yaml", "dependencies:\n- name: db\n")]);
    assert_eq!(error.message(), "found in Chart.yaml, but missing in charts/ directory: db");
    assert_eq!(place(&error), ("app/requirements.yaml", 2));
}

#[test]
fn a_malformed_flag_does_not_repeat_its_value() {
    let error = Values::new().set("password=hunter2,tail").unwrap_err().to_string();
    assert!(
        error.contains("password") && !error.contains("hunter2") && !error.contains("tail"),
        "{error}"
    );
}

#[test]
fn nested_indexes_cannot_ask_for_gigabytes() {
    let error = Values::new().set(&format!("a{}=x", "[65536]".repeat(100))).unwrap_err();
    assert!(error.message().contains("list items"), "{error}");
}

#[test]
fn release_names_are_short_dns_names() {
    for name in ["a", "a-1.b", &"x".repeat(53)] {
        assert!(check_release_name(name).is_ok(), "{name}");
    }
    for name in ["", "A", "a_b", "-a", "a.", "a..b", "a-.b", &"x".repeat(54)] {
        assert!(check_release_name(name).is_err(), "{name}");
    }
}

#[test]
fn a_fault_in_utf_16_is_on_its_own_line() {
    let text = "\u{FEFF}alpha: 1\r\nbeta: 2\r\ngamma: 3\r\n x: 4\r\n";
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(unit));
        let of_values = Values::new().yaml("a.yaml", &bytes).unwrap_err();
        let of_objects = KnownObjects::new().yaml("a.yaml", &bytes).unwrap_err();
        assert_eq!([place(&of_values), place(&of_objects)], [("a.yaml", 4); 2]);
        let of_chart = Chart::from_files([("Chart.yaml", &bytes)]).unwrap_err();
        assert_eq!(place(&of_chart), ("Chart.yaml", 4));
    }
}

#[test]
fn a_default_in_utf_16_is_blamed_on_its_own_line() {
    let text = "\u{FEFF}alpha: 1\r\nbeta: 2\r\ngamma: text\r\n";
    let saved = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let chart = Chart::from_files([
        ("Chart.yaml", &b"name: a\nversion: 1.0.0"[..]),
        ("values.yaml", &saved),
        ("values.schema.json", br#"{"properties": {"gamma": {"type": "number"}}}"#),
    ])
    .unwrap();
    assert_eq!(place(&chart.release("r").render().unwrap_err()), ("a/values.yaml", 3));
    assert_eq!(chart.files().find(|file| file.name() == "values.yaml").unwrap().bytes(), saved);
}

#[test]
fn only_the_null_that_deletes_a_required_value_is_blamed() {
    let schema = r#"{"required": ["name"], "properties": {"db": {"required": ["host"]}}}"#;
    let chart = chart(&[
        ("values.schema.json", schema),
        ("values.yaml", "db: {host: a}"),
        ("charts/sub/Chart.yaml", "name: sub\nversion: 1.0.0"),
        ("charts/sub/values.yaml", "port: 1"),
        ("charts/sub/values.schema.json", r#"{"required": ["port"]}"#),
    ]);
    let blamed_line = |values: &str| {
        let values = Values::from_yaml(values).unwrap();
        let error = chart.release("r").values(values).render().unwrap_err();
        error.help().map(|_| place(&error).1)
    };
    assert_eq!(blamed_line("other: {name: null}"), None);
    assert_eq!(blamed_line("name: a\ndb: {host: null}\nmydb: {host: null}"), Some(2));
    assert_eq!(blamed_line("name: a\nport: null\nsub: {port: null}"), Some(3));
}

#[test]
fn debug_output_holds_no_value() {
    let chart = chart(&[("values.schema.json", r#"{"properties": {"a": {"pattern": "^x"}}}"#)]);
    let release = chart.release("r").values(Values::from_yaml("a: hunter2").unwrap());
    let shown = format!("{:?} {:?} {release:?}", release.render(), release.merged_values());
    assert!(shown.contains("[Schema] values:1:1") && !shown.contains("hunter2"), "{shown}");
}
