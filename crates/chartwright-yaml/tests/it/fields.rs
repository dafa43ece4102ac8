//! The reader of typed fields, and the suggestions for misspelt names.

use chartwright_yaml::Document;
use chartwright_yaml::fields::{Field, Result};
use chartwright_yaml::spelling::{is_one_edit_apart, nearest};

/// The message of the error that `read` gives, and the text that it points at.
fn refusal<T>(text: &str, read: impl FnOnce(Field<'_>) -> Result<T>) -> (String, &str) {
    let document = Document::parse(text).unwrap();
    let error = read(Field::root("", document.root())).err().unwrap();
    (error.to_string(), &text[error.span()])
}

#[test]
fn an_error_names_the_field_and_points_at_the_value() {
    let items = |root: Field<'_>| root.fields()?.texts("names");
    let message = "`names[]` must be text, but it is a list";
    assert_eq!(refusal("names: [a, [b]]", items), (message.to_owned(), "[b]"));
    assert_eq!(refusal("- a", items).0, "the document must be a map, but it is a list");
}

#[test]
fn a_repeated_key_is_an_error() {
    let message = "the key `a` is written twice".to_owned();
    assert_eq!(refusal("a: 1\n'a': 2", |root| root.fields().map(drop)), (message.clone(), "'a'"));
    assert_eq!(refusal("b: [{a: 1, 'a': 2}]", |it| it.refuse_repeated_keys()), (message, "'a'"));
    assert_eq!(refusal("a: 1\nA: 2", |root| root.fields()?.ignoring_case().map(drop)).1, "A");
}

#[test]
fn a_key_may_override_a_merged_one() {
    let document = Document::parse("<<: {a: 1, b: 2}\na: 3").unwrap();
    let fields = Field::root("", document.root()).fields().unwrap();
    let number = |name| fields.required(name).unwrap().integer().unwrap();
    assert_eq!((number("a"), number("b")), (3, 2));
}

#[test]
fn helm_takes_the_last_of_equal_keys() {
    let document = Document::parse("version: 1\nversion: 1.10").unwrap();
    let mut fields = Field::root("", document.root()).helm_fields(&["version"]).unwrap();
    assert_eq!(fields.next().unwrap().1.helm_text().unwrap(), "1.1");
    assert!(fields.next().is_none());
}

#[test]
fn only_a_close_name_is_suggested() {
    let names = ["value", "documentIndex", "of"];
    assert_eq!(nearest("vaule", names), Some("value"));
    assert_eq!(nearest("document_index", names), Some("documentIndex"));
    assert_eq!((nearest("if", names), nearest("comment", names)), (None, None));
    assert!(is_one_edit_apart("chek", "check") && !is_one_edit_apart("check", "check"));
}
