//! The reader, the emitter and the tree, through the public API. Agreement with Helm on sloppy
//! input is held by the recorded rendering cases.

mod errors;
mod fields;
mod json;
mod limits;
mod nodes;
mod round_trips;
mod secrets;
mod serde_types;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Document, Error, Tree, TreeOptions};

fn tree(yaml: &str) -> Tree {
    Document::parse(yaml).unwrap().to_tree(0).unwrap()
}

fn json(text: &str) -> Tree {
    Tree::from_json(text, TreeOptions::new()).unwrap()
}

fn refusal(yaml: impl AsRef<[u8]>) -> Error {
    Document::parse(&yaml).and_then(|document| document.to_tree(0)).unwrap_err()
}
