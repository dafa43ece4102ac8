use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{JsonReader, Origin, Tree, TreeOptions};

use crate::{json, tree};

#[test]
fn escapes_that_yaml_refuses_are_read() {
    let text = json(r#""\/ \ud83d\ude00 \ud83d\u0041""#);
    assert_eq!(text.as_str(), Some("/ 😀 \u{FFFD}A"));
}

#[test]
fn a_reader_stops_after_one_value() {
    let mut reader = JsonReader::new(br#" {"a": [1e999]},b=2"#, TreeOptions::new().source(3));
    let value = reader.value().unwrap();
    assert_eq!(value, tree("a: [null]"));
    assert_eq!(value.get("a").unwrap().origin, Origin::new(3, 2));
    assert_eq!((reader.offset(), reader.overflow().unwrap().offset()), (15, 8));
    assert!(reader.end().is_err());
}

#[test]
fn an_error_has_a_place_and_both_wordings() {
    let error = Tree::from_json("{\n  \"a\": 1,\n}", TreeOptions::new()).unwrap_err();
    assert_eq!(error.to_string(), "line 3, column 1: expected a key in double quotes");
    assert_eq!(
        error.go_message(),
        "invalid character '}' looking for beginning of object key string"
    );
}
