//! How often each statement and branch of a file ran.

use foldhash::HashMap;

use super::Keyword;
use crate::Template;
use crate::syntax::{Control, NodeKind};

/// The counts of one template file. Those of zero are left out under [`Detail::Hits`](super::Detail::Hits).
#[derive(Clone, Debug)]
pub struct FileHits {
    /// The number of the source.
    pub source: u32,
    /// Its text and actions, in the order of the file.
    pub statements: Vec<StatementHits>,
    /// Its `if`, `with` and `range` blocks, in the order of the file.
    pub branches: Vec<BranchHits>,
}

/// A run of text, or an action.
#[derive(Clone, Copy, Debug)]
pub struct StatementHits {
    /// Its number in the file, by which counts are sorted and merged.
    pub node: u32,
    /// The offset of its first byte.
    pub start: u32,
    /// The offset after its last byte.
    pub end: u32,
    /// Whether it is text rather than an action.
    pub is_text: bool,
    /// Whether it is inside a `define` or `block`.
    pub in_definition: bool,
    /// How often it ran.
    pub hits: u64,
}

/// A block and its two branches, whether or not an `else` is written.
#[derive(Clone, Copy, Debug)]
pub struct BranchHits {
    /// Its number in the file, by which counts are sorted and merged.
    pub node: u32,
    /// The offset of its opening action.
    pub start: u32,
    /// Which block it is.
    pub keyword: Keyword,
    /// Whether an `else` with something in it is written.
    pub has_else: bool,
    /// Whether it is inside a `define` or `block`.
    pub in_definition: bool,
    /// How often the body was entered.
    pub entered: u64,
    /// How often it was not.
    pub skipped: u64,
}

/// The counts of a file while it runs, for the nodes that were reached.
pub(super) struct Counters<'a> {
    template: &'a Template,
    pub nodes: HashMap<u32, NodeCounts>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NodeCounts {
    pub reached: u64,
    pub entered: u64,
    pub skipped: u64,
}

impl<'a> Counters<'a> {
    pub fn new(template: &'a Template) -> Self {
        Self { template, nodes: HashMap::default() }
    }

    /// The counts of every node.
    pub fn all(&self, source: u32) -> FileHits {
        self.hits(source, 0..self.template.nodes.len() as u32)
    }

    /// The counts of the nodes that were reached, at a cost that does not depend on the file's size.
    pub fn reached(&self, source: u32) -> Option<FileHits> {
        let mut reached: Vec<_> = self.nodes.keys().copied().collect();
        reached.sort_unstable();
        (!reached.is_empty()).then(|| self.hits(source, reached))
    }

    fn hits(&self, source: u32, indexes: impl IntoIterator<Item = u32>) -> FileHits {
        let mut file = FileHits { source, statements: Vec::new(), branches: Vec::new() };
        let mut definition_end = 0;
        for index in indexes {
            let Some(node) = self.template.nodes.get(index as usize) else { continue };
            let NodeCounts { reached, entered, skipped } =
                self.nodes.get(&index).copied().unwrap_or_default();
            let (start, in_definition) = (node.span.start, index < definition_end);
            match node.kind {
                NodeKind::Define { end } => {
                    definition_end = definition_end.max(end);
                    continue;
                }
                NodeKind::Inherit { .. } => continue,
                NodeKind::Control(Control { keyword, otherwise, end, .. }) => {
                    file.branches.push(BranchHits {
                        node: index,
                        start,
                        keyword,
                        has_else: otherwise < end,
                        in_definition,
                        entered,
                        skipped,
                    });
                }
                _ => {}
            }
            let is_text = matches!(node.kind, NodeKind::Text);
            file.statements.push(StatementHits {
                node: index,
                start,
                end: node.span.end,
                is_text,
                in_definition,
                hits: reached,
            });
        }
        file
    }
}
