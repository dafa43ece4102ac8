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
        Self {
            template,
            nodes: vec![NodeCounts::default(); template.nodes.len()],
        }
    }

    pub fn finish(&self, source: u32) -> FileHits {
        let mut file = FileHits {
            source,
            statements: Vec::with_capacity(self.nodes.len()),
            branches: Vec::new(),
        };
        for (
            node,
            &NodeCounts {
                reached,
                entered,
                skipped,
            },
        ) in self.template.nodes.iter().zip(&self.nodes)
        {
            let (start, end) = (node.span.start, node.span.end);
            match node.kind {
                NodeKind::Define { .. } => continue,
                NodeKind::Control(Control { keyword, .. }) => {
                    file.branches.push(BranchHits {
                        start,
                        keyword,
                        entered,
                        skipped,
                    });
                }
                _ => {}
            }
            file.statements.push(StatementHits {
                start,
                end,
                is_text: matches!(node.kind, NodeKind::Text),
                hits: reached,
            });
        }
        file
    }
}
