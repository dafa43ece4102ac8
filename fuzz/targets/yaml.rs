//! Any bytes are read or refused, alike at any depth, and what is read can be written.
#![no_main]

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Document, ReadOptions, Tree, TreeOptions};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for dialect in [Dialect::V2, Dialect::V3] {
        let whole = Document::parse_with(text, ReadOptions::new().dialect(dialect));
        if let Ok(tree) = whole.and_then(|document| document.to_tree(0)) {
            _ = Document::parse(&tree.to_yaml(dialect));
        }
    }
    let shallow = Document::parse_with(text, ReadOptions::new().keep_depth(1));
    assert_eq!(shallow.is_ok(), Document::parse(text).is_ok());
    _ = Document::parse_all(text, ReadOptions::new());
    _ = Tree::from_json(text, TreeOptions::new());
});
