//! Adding up what the jobs of a chart reach.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::trace::{self, Keyword};
use chartwright::{Chart, ReleaseBuilder, RenderedFile};
use chartwright_yaml::secrets::SecretRanges;
use chartwright_yaml::terminal::escape_line;

use super::{Block, Coverage, FileCoverage, Line};

#[derive(Debug)]
pub(crate) struct CoverageCounter(Mutex<trace::Coverage>);

impl CoverageCounter {
    /// Starts with every line of the charts that `release` enables at zero.
    pub fn new(release: &ReleaseBuilder) -> Self {
        Self(Mutex::new(release.empty_coverage()))
    }

    pub fn render(&self, release: &ReleaseBuilder) -> chartwright::Result<Vec<RenderedFile>> {
        release.render_files_counted(&self.0)
    }

    /// The coverage of the templates of `charts`, without those of their subcharts.
    pub fn finish(self, charts: &[Chart]) -> Coverage {
        let templates = charts.iter().flat_map(Chart::templates);
        let wanted: HashSet<_> = templates.map(|file| file.source_number()).collect();
        let counts = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let files = counts.files().filter(|file| wanted.contains(&file.source_number()));
        let mut files: Vec<_> = files.map(by_line).collect();
        files.sort_by(|left, right| left.path.cmp(&right.path));
        Coverage { files }
    }
}

fn by_line(file: &trace::FileCoverage) -> FileCoverage {
    let line =
        |(text, number): (&str, usize)| Line { number, text: text.to_owned(), ..Line::default() };
    let text = file.source().text();
    let text = SecretRanges::in_template(text).mask(text, 0..text.len());
    let mut lines: Vec<_> = text.lines().zip(1..).map(line).collect();
    for counted in file.lines() {
        lines[counted.line - 1].hits = Some(counted.hits);
    }
    for branch in file.branches() {
        lines[branch.line - 1].blocks.push(Block {
            keyword: match branch.keyword {
                Keyword::If => "if",
                Keyword::With => "with",
                Keyword::Range => "range",
            },
            entered: branch.entered,
            skipped: branch.skipped,
            has_two_branches: branch.keyword != Keyword::Range || branch.has_else,
        });
    }
    FileCoverage { path: escape_line(file.source().path()).into_owned(), lines }
}
