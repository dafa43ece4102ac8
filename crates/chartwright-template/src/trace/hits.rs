//! How often each statement and branch of a file ran.

use super::Keyword;
use crate::Template;
use crate::syntax::{Control, NodeKind};

/// The counts of one template file. What never ran is there with a count of zero.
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

/// A block and its two ways, whether or not an `else` is written.
#[derive(Clone, Copy, Debug)]
pub struct BranchHits {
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

/// The counts of a file while it runs, one for each node.
pub(super) struct Counters<'a> {
    template: &'a Template,
    pub nodes: Vec<NodeCounts>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NodeCounts {
    pub reached: u64,
    pub entered: u64,
    pub skipped: u64,
}

impl<'a> Counters<'a> {
    pub fn new(template: &'a Template) -> Self {
        Self { template, nodes: vec![NodeCounts::default(); template.nodes.len()] }
    }

    pub fn finish(&self, source: u32) -> FileHits {
        let mut file = FileHits {
            source,
            statements: Vec::with_capacity(self.nodes.len()),
            branches: Vec::new(),
        };
        let mut definition_end = 0;
        for (index, (node, counts)) in (0..).zip(self.template.nodes.iter().zip(&self.nodes)) {
            let NodeCounts { reached, entered, skipped } = *counts;
            let (start, in_definition) = (node.span.start, index < definition_end);
            match node.kind {
                NodeKind::Define { end } => {
                    definition_end = definition_end.max(end);
                    continue;
                }
                NodeKind::Inherit { .. } => continue,
                NodeKind::Control(Control { keyword, otherwise, end, .. }) => {
                    file.branches.push(BranchHits {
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
