//! YAML as Helm reads and writes it, with positions.
//!
//! A [`Document`] is parsed text, explored through [`Node`] handles that know where they were
//! written. A [`Tree`] is owned data. An [`Emitter`] writes YAML as `toYaml` or `toYamlPretty` does.
//!
//! This is a part of `chartwright`, and only what that crate exports is promised to stay.
//!
//! ```
//! use chartwright_yaml::internal::TreeInternals;
//! use chartwright_yaml::{Dialect, Document};
//!
//! let document = Document::parse("debug: yes\nmode: 0644\n")?;
//! let mode = document.root().get("mode").unwrap();
//! assert_eq!((mode.as_i64(), mode.span()), (Some(420), 17..21));
//!
//! let tree = document.to_tree(0)?;
//! assert_eq!(tree.to_yaml(Dialect::V2), "debug: true\nmode: 420\n");
//! # Ok::<(), chartwright_yaml::Error>(())
//! ```

mod convert;
mod document;
mod emit;
mod entries;
mod error;
pub mod fields;
mod float;
mod go_syntax;
#[doc(hidden)]
pub mod internal;
mod json;
mod key_path;
pub mod line_ends;
mod lines;
mod node;
mod options;
mod origin;
mod read;
mod scalar;
mod search;
pub mod secrets;
pub mod spelling;
pub mod stack;
mod styled;
pub mod terminal;
mod timestamp;
mod tree;
mod utf16;
mod utf8;

pub use convert::TreeOptions;
pub use document::Document;
pub use emit::{Emitter, compare_keys, sort_by_key};
pub use entries::Entry;
pub use error::{Error, ErrorKind};
pub use json::JsonReader;
pub use key_path::{KeyPath, PathStep, value_at};
pub use lines::{LineIndex, Position};
pub use node::{Items, Kind, Node, Style};
pub use options::{Dialect, ReadOptions};
pub use origin::Origin;
pub use scalar::Scalar;
pub use stack::guarded_at;
pub use styled::{StyledDocument, StyledNode};
pub use tree::{SerdeError, Tree, TreeData, TreeMap};
pub use utf16::utf8_form;
