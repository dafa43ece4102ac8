//! The coverage of an exploration, as callers see it.

use std::fmt;

use serde::Serialize;

/// How far an exploration got. An `if` or `with` has two branches; a `range` has one, and a
/// second for its `else`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// The branches in the templates and helpers of the chart and its subcharts.
    pub branches: usize,
    /// How many of them were taken.
    pub reached: usize,
    /// How many renders that took, most of them of one template.
    pub renders: usize,
    /// How much of the budget was used.
    pub spent: u32,
    /// Whether nothing was left to try, so that a larger budget would change nothing.
    #[serde(rename = "complete")]
    pub is_complete: bool,
    /// The branches that were not taken. It is empty until the exploration ends.
    pub missed: Vec<MissedBranch>,
}

/// A branch that exploration did not reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MissedBranch {
    /// The path, as the user would open it from the working folder.
    pub file: String,
    /// The line of the `if`, `with` or `range`, from 1.
    pub line: usize,
    /// What its condition never was.
    pub condition: bool,
}

/// A line for the end of a report.
impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reach { branches, reached, .. } = self;
        let percent = (100 * reached).checked_div(*branches).unwrap_or(100);
        write!(f, "reached {reached} of {branches} branches ({percent}%)")?;
        if self.is_complete { Ok(()) } else { f.write_str(" before the budget ran out") }
    }
}
