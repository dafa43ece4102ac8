//! Any bytes are read or refused, alike at any depth, and what is read can be written.
#![no_main]

use chartwright_yaml::{Dialect, Document, ReadOptions, Tree, TreeOptions};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for dialect in [Dialect::V2, Dialect::V3] {
        let options = ReadOptions::new().dialect(dialect);
        let whole = Document::parse_with(text, options);
        assert_eq!(whole.is_ok(), Document::parse_with(text, options.keep_depth(1)).is_ok());
        if let Ok(tree) = whole.and_then(|document| document.to_tree(0)) {
            _ = Document::parse(&tree.to_yaml(dialect));
        }
    }
    _ = Document::parse_all(text, ReadOptions::new());
    _ = Tree::from_json(text, TreeOptions::new());
});
