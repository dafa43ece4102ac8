//! Counts by line and by branch, which add up over many renders.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use chartwright_template::trace::{FileHits, Keyword, StatementHits};

use crate::{Source, Sources};

/// How often the lines and branches of a chart's templates ran. What never ran counts as zero.
///
/// ```
/// let chart = chartwright::Chart::from_files([
///     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
///     ("templates/a.yaml", "{{ if .Values.on }}\nkind: Pod\n{{ end }}"),
/// ])?;
/// let coverage = chart.release("shop").render_traced().1.coverage();
/// let branch = coverage.files().next().unwrap().branches()[0];
/// assert_eq!((branch.line, branch.entered, branch.skipped), (1, 0, 1));
/// # Ok::<(), chartwright::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    files: BTreeMap<u32, FileCoverage>,
}

/// The counts of one template file.
#[derive(Clone, Debug)]
pub struct FileCoverage {
    source: Source,
    hits: FileHits,
}

/// A line on which an action starts or that has text to print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineCoverage {
    /// The line, counted from 1.
    pub line: usize,
    /// How often the part of it that ran most often did.
    pub hits: u64,
}

/// An `if`, `with` or `range`. It has two ways through it, whether or not an `else` is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BranchCoverage {
    /// The line of the opening action, counted from 1.
    pub line: usize,
    /// The offset of that action in the file.
    pub offset: usize,
    /// Which block it is.
    pub keyword: Keyword,
    /// Whether an `else` with something in it is written.
    pub has_else: bool,
    /// How often the body was entered.
    pub entered: u64,
    /// How often it was not.
    pub skipped: u64,
}

impl Coverage {
    pub(super) fn new(hits: &[FileHits], sources: &Sources) -> Self {
        let of_chart = |hits: &FileHits| {
            let source = sources.chart.as_ref()?.source(hits.source)?.clone();
            Some((hits.source, FileCoverage { source, hits: hits.clone() }))
        };
        Self { files: hits.iter().filter_map(of_chart).collect() }
    }

    /// Adds the counts of another render of the same [`Chart`](crate::Chart).
    pub fn merge(&mut self, other: Self) {
        for (number, file) in other.files {
            match self.files.entry(number) {
                Entry::Occupied(known) => known.into_mut().add(&file.hits),
                Entry::Vacant(new) => drop(new.insert(file)),
            }
        }
    }

    /// Adds counts to the files that are known.
    pub(super) fn add(&mut self, hits: &[FileHits]) {
        for hits in hits {
            self.files.entry(hits.source).and_modify(|file| file.add(hits));
        }
    }

    /// The templates and helpers of the chart, and of each subchart that was ever enabled.
    pub fn files(&self) -> impl Iterator<Item = &FileCoverage> {
        self.files.values()
    }
}

impl FileCoverage {
    fn add(&mut self, other: &FileHits) {
        let FileHits { statements, branches, .. } = &mut self.hits;
        for other in &other.statements {
            if let Ok(index) = statements.binary_search_by_key(&other.node, |own| own.node) {
                statements[index].hits += other.hits;
            }
        }
        for other in &other.branches {
            if let Ok(index) = branches.binary_search_by_key(&other.node, |own| own.node) {
                branches[index].entered += other.entered;
                branches[index].skipped += other.skipped;
            }
        }
    }

    /// The file.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The file's number among the [`Sources`].
    pub fn source_number(&self) -> u32 {
        self.hits.source
    }

    /// The lines that can run, in order.
    pub fn lines(&self) -> Vec<LineCoverage> {
        let mut line_at = line_counter(self.source.text());
        let mut lines: Vec<LineCoverage> = Vec::new();
        let is_run = self.is_run();
        for statement in self.hits.statements.iter().filter(|it| is_run || it.in_definition) {
            for line in self.line_starts(statement).map(&mut line_at) {
                match lines.last_mut() {
                    Some(last) if last.line == line => last.hits = last.hits.max(statement.hits),
                    _ => lines.push(LineCoverage { line, hits: statement.hits }),
                }
            }
        }
        lines
    }

    /// The blocks, in order.
    pub fn branches(&self) -> Vec<BranchCoverage> {
        let mut line_at = line_counter(self.source.text());
        let is_run = self.is_run();
        let branches =
            self.hits.branches.iter().filter(|it| is_run || it.in_definition).map(|branch| {
                BranchCoverage {
                    line: line_at(branch.start as usize),
                    offset: branch.start as usize,
                    keyword: branch.keyword,
                    has_else: branch.has_else,
                    entered: branch.entered,
                    skipped: branch.skipped,
                }
            });
        branches.collect()
    }

    /// What a `_` file holds outside its definitions runs only if something includes the file by its path.
    fn is_run(&self) -> bool {
        let is_partial =
            self.source.path().rsplit(['/', '\\']).next().is_some_and(|name| name.starts_with('_'));
        !is_partial || self.hits.statements.iter().any(|it| !it.in_definition && it.hits > 0)
    }

    /// An offset in each line that a statement counts for: an action's first, and a text's that are not blank.
    fn line_starts(&self, statement: &StatementHits) -> impl Iterator<Item = usize> {
        let mut next = statement.start as usize;
        let lines =
            self.source.text()[next..statement.end as usize].split_inclusive(|&byte| byte == b'\n');
        lines.take(if statement.is_text { usize::MAX } else { 1 }).filter_map(move |line| {
            next += line.len();
            (!line.trim_ascii().is_empty()).then_some(next - line.len())
        })
    }
}

/// Gives the line of each offset, for offsets that never go backwards.
fn line_counter(text: &[u8]) -> impl FnMut(usize) -> usize {
    let (mut counted, mut line) = (0, 1);
    move |offset| {
        line += memchr::memchr_iter(b'\n', &text[counted..offset]).count();
        counted = offset;
        line
    }
}
