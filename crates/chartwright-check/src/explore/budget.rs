//! The work done and the branches reached so far.
//!
//! Work is counted in the engine's steps, never in time, so that every machine gets the same result.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chartwright::{Release, Sources};
use chartwright_template::Template;
use chartwright_yaml::LineIndex;

use super::Exploration;
use super::tracer::Branch;
use crate::report::{MissedBranch, Reach};

/// The steps in one unit of the budget.
const UNIT: u64 = 1_000_000;

pub(super) struct Budget<'m> {
    settings: &'m Exploration,
    work: u64,
    /// The work at which the present phase ends.
    limit: u64,
    sources: HashSet<u32>,
    /// Every branch of those files, with its offset.
    branches: BTreeMap<Branch, u32>,
    reached: HashSet<Branch>,
    reach: Reach,
}

impl<'m> Budget<'m> {
    pub fn new(settings: &'m Exploration) -> Budget<'m> {
        let reach = Reach { is_complete: true, ..Reach::default() };
        Budget {
            settings,
            work: 0,
            limit: 0,
            sources: HashSet::new(),
            branches: BTreeMap::new(),
            reached: HashSet::new(),
            reach,
        }
    }

    /// Of finding the lines of an error.
    pub const COST_OF_ERROR: u64 = 40_000;

    /// The engine's steps leave out the cost of tracing. The weights follow measured times.
    pub fn cost_of_render(steps: u64, terms: usize, paths: usize) -> u64 {
        2000 + steps + 5 * terms as u64 + 20 * paths as u64
    }

    pub fn cost_of_output(release: &Release) -> u64 {
        Budget::cost_of_text(release.files().iter().map(|file| file.bytes().len()).sum())
    }

    /// Of parsing and validating so many bytes.
    pub fn cost_of_text(bytes: usize) -> u64 {
        bytes as u64 / 3
    }

    pub fn cost_of_changes(changes: usize) -> u64 {
        (changes * (50 + changes / 8)) as u64
    }

    /// Of the source map for a render that cost `work`.
    pub fn cost_of_trace(work: u64) -> u64 {
        2 * work
    }

    /// Of a render that cost `work`, and of all rules on it.
    pub fn cost_of_check(work: u64) -> u64 {
        5 * work
    }

    /// Lets work go on until this share of the budget is spent.
    pub fn allow(&mut self, percent: u64) {
        self.limit = u64::from(self.settings.budget) * UNIT / 100 * percent;
    }

    pub fn is_spent(&mut self) -> bool {
        self.reach.is_complete &= self.work < self.limit;
        self.work >= self.limit
    }

    pub fn affords(&self, work: usize) -> bool {
        self.work + (work as u64) < self.limit
    }

    pub fn learn(&mut self, templates: &[(u32, &Template)]) {
        for &(source, template) in templates.iter().filter(|it| self.sources.insert(it.0)) {
            let placed = |(node, offset, enters)| (Branch { source, node, enters }, offset);
            self.branches.extend(template.branches().map(placed));
        }
        self.reach.branches = self.branches.len();
    }

    /// Whether a branch counts. Those in a text that was given to `tpl` do not.
    pub fn knows(&self, branch: Branch) -> bool {
        self.branches.contains_key(&branch)
    }

    pub fn has_reached(&self, branch: Branch) -> bool {
        self.reached.contains(&branch)
    }

    /// Counts a render.
    pub fn count(&mut self, work: u64, taken: &BTreeSet<Branch>) {
        self.work = self.work.saturating_add(work);
        self.reached.extend(taken.iter().filter(|it| self.branches.contains_key(it)));
        self.reach.reached = self.reached.len();
        self.reach.renders += 1;
        self.reach.spent = u32::try_from(self.work.div_ceil(UNIT)).unwrap_or(u32::MAX);
        if let Some(show) = &self.settings.progress {
            show(&self.reach);
        }
    }

    /// `None` if no render got as far as the templates.
    pub fn finish(mut self, sources: &Sources) -> Option<Reach> {
        let mut indexes = BTreeMap::new();
        for (branch, &offset) in self.branches.iter().filter(|it| !self.reached.contains(it.0)) {
            let Some(source) = sources.get(branch.source) else { continue };
            let lines =
                indexes.entry(branch.source).or_insert_with(|| LineIndex::new(source.text()));
            self.reach.missed.push(MissedBranch {
                file: source.path().to_owned(),
                line: lines.position(offset as usize).line,
                condition: branch.enters,
            });
        }
        (!self.sources.is_empty()).then_some(self.reach)
    }
}
