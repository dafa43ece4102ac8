use chartwright_yaml::ErrorKind;

use crate::refusal;

#[test]
fn an_error_points_at_the_mistake() {
    for (text, place, words) in [
        ("a:\n  b: 1\n c: 2\n", (3, 2), "does not line up"),
        ("a: 1\nb\n\n\nc: 2\n", (2, 1), "has no `:`"),
        ("a: 1\nb: \"open\nc: 2\n", (2, 4), "never closed"),
        ("a:\n\tb: 1\n", (2, 1), "tab"),
        ("é: b: c\n", (1, 5), "does not follow a key"),
        ("a: {{ b }}\n", (1, 5), "cannot be a key"),
        ("a: *.example.test\n", (1, 5), "must follow"),
        ("a: [1, .inf]\n", (1, 8), "infinite"),
        ("a: 1\nb: \x1b[0m\n", (2, 4), "control character"),
    ] {
        let error = refusal(text);
        assert_eq!((error.line(), error.column()), place, "{text:?}");
        assert!(error.message().contains(words), "{text:?}: {error}");
    }
}

#[test]
fn an_unclosed_list_shows_where_it_starts() {
    let (label, start) = refusal("a: 1\nb: [x,\n  y\n").context().unwrap();
    assert_eq!((label, start.line, start.column), ("the list starts here", 2, 4));
}

#[test]
fn latin_1_is_named_as_the_cause() {
    let error = refusal(b"a: 1\nb: caf\xE9\n");
    assert_eq!((error.kind(), error.line()), (ErrorKind::Encoding, 2));
    assert_eq!(error.help(), Some("save the file as UTF-8"));
}

#[test]
fn text_pasted_from_a_web_page_is_named_as_the_cause() {
    assert!(refusal("```yaml\na: 1\n```\n").help().unwrap().contains("Markdown"));
    assert!(refusal("a:\n  b:\u{A0}1\n  c: 2\n").help().unwrap().contains("no-break space"));
}

#[test]
fn messages_keep_values_to_themselves() {
    for text in ["a: !!int hunter2", "a: *hunter2", "~: hunter2", "[hunter2]: 1"] {
        let error = refusal(text);
        assert!(error.go_message().contains("hunter2"), "{text}");
        assert!(!error.to_string().contains("hunter2"), "{text}");
    }
}
