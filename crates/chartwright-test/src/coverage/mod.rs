//! Which lines and branches of a chart its suites reach.

mod counter;
mod formats;
mod table;

use std::fmt;

pub(crate) use self::counter::CoverageCounter;

/// The lines and branches of templates and helpers, and how often each ran.
///
/// `Display` gives a table for a terminal, with colours in the alternate form.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    files: Vec<FileCoverage>,
}

#[derive(Clone, Debug)]
struct FileCoverage {
    path: String,
    lines: Vec<Line>,
}

#[derive(Clone, Debug, Default)]
struct Line {
    number: usize,
    text: String,
    /// `None` for a line with nothing to run.
    hits: Option<u64>,
    /// The blocks that open on this line.
    blocks: Vec<Block>,
}

/// An `if`, `with` or `range`.
#[derive(Clone, Copy, Debug)]
struct Block {
    keyword: &'static str,
    entered: u64,
    skipped: u64,
    /// Not for a `range` without `else`: what it ranges over may be a constant, and so never empty.
    has_two_branches: bool,
}

/// How many of some lines or branches were reached. It displays as a percentage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ratio {
    /// Those that ran at least once.
    pub reached: usize,
    /// All of them.
    pub total: usize,
}

impl Coverage {
    pub(crate) fn joined<'c>(parts: impl Iterator<Item = &'c Self>) -> Self {
        Self { files: parts.flat_map(|part| part.files.clone()).collect() }
    }

    /// The lines that hold text or an action.
    pub fn lines(&self) -> Ratio {
        Ratio::of(self.files.iter().flat_map(FileCoverage::line_hits))
    }

    /// The ways through each `if`, `with` and `range`.
    pub fn branches(&self) -> Ratio {
        Ratio::of(self.files.iter().flat_map(FileCoverage::branch_hits))
    }

    /// Whether at least `percent` of the lines and of the branches were reached.
    pub fn reaches(&self, percent: f64) -> bool {
        self.lines().percent().min(self.branches().percent()) >= percent
    }
}

impl FileCoverage {
    fn line_hits(&self) -> impl Iterator<Item = u64> {
        self.lines.iter().filter_map(|line| line.hits)
    }

    fn branch_hits(&self) -> impl Iterator<Item = u64> {
        self.lines.iter().flat_map(Line::branch_hits)
    }
}

impl Line {
    fn branch_hits(&self) -> impl Iterator<Item = u64> {
        self.blocks.iter().flat_map(|block| block.branch_hits())
    }

    /// Whether the line ran, but not in every way.
    fn is_partial(&self) -> bool {
        self.hits > Some(0) && self.branch_hits().any(|hits| hits == 0)
    }
}

impl Block {
    fn branch_hits(self) -> impl Iterator<Item = u64> {
        [self.entered].into_iter().chain(self.has_two_branches.then_some(self.skipped))
    }

    /// The branch that no job took, in words.
    fn gap(self) -> Option<String> {
        let never = match (self.keyword, self.entered, self.skipped) {
            (_, 0, 0) => "never reached",
            ("if", 0, _) => "never true",
            ("if", _, 0) => "never false",
            (_, 0, _) => "always empty",
            (_, _, 0) if self.has_two_branches => "never empty",
            _ => return None,
        };
        Some(format!("{}: {never}", self.keyword))
    }
}

impl Ratio {
    fn of(hits: impl Iterator<Item = u64>) -> Self {
        hits.fold(Self::default(), |ratio, hits| Self {
            reached: ratio.reached + usize::from(hits > 0),
            total: ratio.total + 1,
        })
    }

    /// From 0 to 100. It is 100 if there is nothing to reach.
    pub fn percent(self) -> f64 {
        match self.total {
            0 => 100.0,
            total => (self.reached * 100) as f64 / total as f64,
        }
    }
}

/// Rounds down, so that only full coverage reads 100%.
impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.reached * 1000).checked_div(self.total).unwrap_or(1000);
        f.pad(&format!("{}.{}%", tenths / 10, tenths % 10))
    }
}
