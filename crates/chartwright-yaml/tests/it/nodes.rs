use chartwright_yaml::{
    Dialect, Document, Kind, LineIndex, Origin, ReadOptions, Scalar, Style, TreeData, TreeOptions,
};

use crate::{json, tree};

const V3: ReadOptions = ReadOptions::new().dialect(Dialect::V3);

#[test]
fn spans_cover_what_was_written() {
    let text =
        "a: one  # note\nb: &x 'it''s'\nc: |\n  text\n\nd: [1, {e: 2}]\nf:\n- 1\n- 2\ng:\nh: *x\n";
    let document = Document::parse(text).unwrap();
    let values = document.root().raw_entries().map(|entry| entry.value);
    let written: Vec<_> = values.map(|value| (&text[value.span()], value.style())).collect();
    assert_eq!(
        written,
        [
            ("one", Style::Plain),
            ("'it''s'", Style::SingleQuoted),
            ("|\n  text", Style::Literal),
            ("[1, {e: 2}]", Style::Flow),
            ("- 1\n- 2", Style::Block),
            ("", Style::Plain),
            ("*x", Style::SingleQuoted),
        ]
    );
    let left_out = document.root().get("g").unwrap();
    assert!(text[..left_out.offset()].ends_with("g:"));
}

#[test]
fn an_alias_acts_as_its_target() {
    let document = Document::parse("&k a: &l [1, 2]\nb: *l\nc: *k").unwrap();
    let alias = document.root().get("b").unwrap();
    assert!(alias.is_alias());
    assert_eq!((alias.kind(), alias.len(), alias.span()), (Kind::List, 2, 19..21));
    assert_eq!(document.root().get("c").unwrap().as_str(), Some("a"));
}

#[test]
fn raw_entries_show_duplicates_and_entries_do_not() {
    let document = Document::parse("on: 1\nb: 2\ntrue: 3").unwrap();
    let root = document.root();
    let raw: Vec<_> = root.raw_entries().map(|entry| entry.key.text().unwrap()).collect();
    assert_eq!(raw, ["on", "b", "true"]);
    let effective: Vec<_> =
        root.entries().map(|entry| (entry.name(), entry.value.as_i64())).collect();
    assert_eq!(effective, [("true".into(), Some(3)), ("b".into(), Some(2))]);
}

#[test]
fn the_dialects_differ_on_booleans_merges_and_duplicates() {
    let text = "a: yes\nb: own\n<<: [{b: first}, {b: second, c: second}]";
    assert_eq!(tree(text), json(r#"{"a": true, "b": "first", "c": "second"}"#));
    let newer = Document::parse_with(text, V3).unwrap().to_tree(0).unwrap();
    assert_eq!(newer, json(r#"{"a": "yes", "b": "own", "c": "second"}"#));

    let error = Document::parse_with("a: 1\nb: 2\na: 3", V3).unwrap_err();
    assert_eq!((error.line(), error.context().unwrap().1.line), (3, 1));
}

#[test]
fn scalars_resolve_as_yaml_1_1() {
    for (text, value) in [
        ("0644", Scalar::Int(420)),
        ("08", Scalar::Float(8.0)),
        ("-0x_1F", Scalar::Int(-31)),
        ("18446744073709551615", Scalar::Uint(u64::MAX)),
        ("12e03", Scalar::Float(12000.0)),
        ("1e999", Scalar::String("1e999")),
        ("22:22", Scalar::String("22:22")),
        ("oN", Scalar::String("oN")),
    ] {
        assert_eq!(Scalar::resolve(text, Dialect::V2), value, "{text}");
    }
    assert_eq!(Scalar::Float(1.10).to_text().unwrap(), "1.1");
}

#[test]
fn a_stream_counts_offsets_from_its_start() {
    let text = "a: 1\n---\n---\n- b\n...\n%YAML 1.1\n--- c\n";
    let documents = Document::parse_all(text, V3).unwrap();
    let roots: Vec<_> = documents.iter().map(|document| &text[document.root().span()]).collect();
    assert_eq!(roots, ["a: 1", "", "- b", "c"]);
    assert_eq!(documents[1].root().offset(), 8);
    assert!(Document::parse_all("# nothing\n", V3).unwrap().is_empty());
}

#[test]
fn only_the_first_document_is_read_by_parse() {
    let text = "a: 1\n---\nb: [\n";
    assert_eq!(tree(text), json(r#"{"a": 1}"#));
    assert!(Document::parse_all(text, V3).is_err());
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let clean = "# note\na: |\n  é\n  two\nb: \"x\n  y\"\nc: p\n  q\n";
    let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [windows.as_bytes(), &little, &big, clean.trim_end().as_bytes()] {
        assert_eq!(Document::parse(saved).unwrap().to_tree(0).unwrap(), tree(clean));
    }
}

#[test]
fn origins_point_at_keys_and_items() {
    let document = Document::parse("a:\n  - 1\nb: 2").unwrap();
    let options = TreeOptions::new().source(7).base_offset(100).keep_integers();
    let tree = document.root().to_tree(options).unwrap();
    let item = &tree.get("a").unwrap().as_list().unwrap()[0];
    assert_eq!((item.origin, &item.data), (Origin::new(7, 107), &TreeData::Int(1)));
    assert_eq!(tree.get("b").unwrap().origin, Origin::new(7, 109));
}

#[test]
fn deep_nodes_can_be_checked_without_being_kept() {
    let shallow = ReadOptions::new().keep_depth(2);
    let document = Document::parse_with("a:\n  b: {c: \"\\t\"}\n  d: \"\\n\"", shallow).unwrap();
    assert_eq!(document.to_tree(0).unwrap(), json(r#"{"a": {"b": {}, "d": "\n"}}"#));
    for fault in ["{c: .inf}", "{~: 1}", "{<<: 1}", "{c: [}"] {
        let text = format!("a:\n  b: {fault}");
        let result =
            Document::parse_with(&text, shallow).and_then(|document| document.check_json());
        assert!(result.is_err(), "{fault}");
    }
}

#[test]
fn a_line_index_counts_characters() {
    let index = LineIndex::new("a\r\néé b\n");
    let position = index.position(8);
    assert_eq!((position.line, position.column), (2, 4));
    assert_eq!([1, 3, 4].map(|line| index.line_span(line)), [Some(0..1), Some(10..10), None]);
}
