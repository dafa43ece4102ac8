use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{
    Dialect, Document, Emitter, Node, ReadOptions, Tree, TreeMap, TreeOptions, sort_by_key,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Everything that means something to YAML, and some things that do not.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", "  ", "\n", "\n", "\n  ", "\t", "\r", "a", "word", "a: ", ":", "- ", "-", "? ", "#", " #",
    "'", "\"", "\\", "[", "]", "{", "}", ",", "&a ", "*a", "!t ", "!!int ", "|", ">", "%", "---", "...",
    "~", "yes", "0", "1", "_", ".", "e", "0x", "2001-01-01", "é", "😀", "\u{85}", "\u{2028}", "\u{FEFF}",
    "<<: ", "several words that bring the margin near",
];

fn text() -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..12).prop_map(|pieces| pieces.concat())
}

fn tree_of(text: impl Strategy<Value = String> + 'static) -> impl Strategy<Value = Tree> {
    let text = text.boxed();
    let leaf = prop_oneof![
        1 => Just(Tree::default()),
        1 => any::<bool>().prop_map(Tree::from),
        1 => any::<i32>().prop_map(|number| f64::from(number).into()),
        1 => proptest::num::f64::NORMAL.prop_map(Tree::from),
        6 => text.clone().prop_map(Tree::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Tree::from),
            vec((text.clone(), inner), 0..4).prop_map(|entries| TreeMap::from_iter(entries).into()),
        ]
    })
}

fn read(yaml: &str, dialect: Dialect) -> Tree {
    let document = Document::parse_with(yaml, ReadOptions::new().dialect(dialect));
    document.unwrap_or_else(|error| panic!("{error} in {yaml:?}")).to_tree(0).unwrap()
}

fn spans_nest(node: Node<'_>, text: &str) -> bool {
    let entries = node.raw_entries().flat_map(|entry| [entry.key, entry.value]);
    let holds =
        |child: Node<'_>| node.offset() <= child.offset() && child.span().end <= node.span().end;
    text.get(node.span()).is_some()
        && (node.is_alias()
            || node.items().chain(entries).all(|child| holds(child) && spans_nest(child, text)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_to_yaml_writes_reads_back(tree in tree_of(text())) {
        prop_assert_eq!(read(&tree.to_yaml(Dialect::V2), Dialect::V2), tree);
    }

    /// Like go-yaml 3, the emitter spoils a block of text that starts with a tab.
    #[test]
    fn what_to_yaml_pretty_writes_reads_back(
        tree in tree_of(text().prop_map(|text| text.trim_start_matches('\t').to_owned()))
    ) {
        prop_assert_eq!(read(&tree.to_yaml(Dialect::V3), Dialect::V3), tree);
    }

    #[test]
    fn json_reads_back(tree in tree_of(text())) {
        let json = serde_json::to_vec(&tree).unwrap();
        prop_assert_eq!(Tree::from_json(json, TreeOptions::new()).unwrap(), tree);
    }

    #[test]
    fn any_text_gives_nested_spans_or_an_error_inside_it(text in text()) {
        let shallow = Document::parse_with(&text, ReadOptions::new().keep_depth(0));
        match Document::parse(&text) {
            Ok(document) => prop_assert!(spans_nest(document.root(), &text) && shallow.is_ok()),
            Err(error) => prop_assert!(text.is_char_boundary(error.offset()) && shallow.is_err()),
        }
    }

    #[test]
    fn sorting_keeps_every_key_although_the_order_has_cycles(
        keys in vec(vec(select(&b"v0129b."[..]), 0..4), 0..60)
    ) {
        let mut keys: Vec<&[u8]> = keys.iter().map(Vec::as_slice).collect();
        let mut sorted = keys.clone();
        sort_by_key(&mut sorted, Dialect::V2, |key| key);
        sorted.sort_unstable();
        keys.sort_unstable();
        prop_assert_eq!(sorted, keys);
    }
}

#[test]
fn wider_indentation_lines_up_on_its_steps() {
    let mut emitter = Emitter::new(Dialect::V3).indent(4);
    emitter.tree(&crate::tree("a: [{b: {c: 1}, item10: 1, item9: 1}]"));
    assert_eq!(emitter.finish(), "a:\n    - b:\n        c: 1\n      item9: 1\n      item10: 1\n");
}
