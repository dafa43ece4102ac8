//! What the names in a chart mean: hover, completion, navigation and rename.
//!
//! It speaks in byte offsets and knows no protocol. Every answer is made from one [`Snapshot`],
//! whose text need not parse.
//!
//! | Module | Knows |
//! |---|---|
//! | `syntax` | Actions, variables and YAML keys in text that is being typed, and how to make it parse |
//! | `index` | Each mention of a value or a named template, in every branch |
//! | `output` | What the chosen values make of the templates, and where in an object a line lands |
//! | `docs` | The functions and Helm's objects |

mod branches;
mod completion;
mod docs;
mod hover;
mod index;
mod markdown;
mod navigation;
mod output;
mod rename;
mod symbols;
mod syntax;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use chartwright::ReleaseBuilder;
use chartwright_check::Checker;

pub use self::branches::untaken_branches;
pub use self::completion::{CompletionKind, complete};
pub use self::hover::hover;
pub use self::navigation::{definition, references};
pub use self::rename::{changed_output, may_set_key, renamable, rename};
pub use self::symbols::{Symbol, SymbolKind, chart_symbols, file_symbols};

/// A file in the editor, and the release that it is seen in.
#[derive(Clone, Copy)]
pub struct Snapshot<'s> {
    /// The file's path, as the release's sources spell it.
    pub path: &'s str,
    /// It counts in the place of what the release has for that file.
    pub text: &'s str,
    pub cursor: usize,
    pub release: &'s ReleaseBuilder,
    pub checker: &'s Checker,
    /// The other releases of the same chart, whose values files mention its values too.
    pub others: &'s [ReleaseBuilder],
    /// The files that declare these releases, such as a HelmRelease, each with the offsets of the
    /// values that they take from it. They are in order, and the cursor counts as one.
    pub declarations: &'s BTreeMap<String, Vec<usize>>,
    /// Whether the release may get values that are not read here.
    pub has_unknown_values: bool,
}

/// Bytes of a file.
#[derive(Clone)]
pub struct Location {
    /// For a file in an archive, the archive's path is its folder.
    pub path: String,
    /// The whole file.
    pub text: Arc<str>,
    pub range: Range<usize>,
}
