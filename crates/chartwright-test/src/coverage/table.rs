//! Coverage as a table for a terminal.

use std::fmt::{self, Display, Formatter};

use super::{Coverage, FileCoverage, Ratio};
use crate::style::{BAD, GOOD, STRONG, WARNING, paint};

/// The table lists this many gaps for a file. The HTML page shows all.
const MAX_GAPS: usize = 8;

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let widths = self.files.iter().map(|file| file.path.chars().count());
        let width = widths.fold("Total".len(), usize::max);
        let header = format!("{:width$}{:>20}{:>20}  Missed", "File", "Lines", "Branches");
        paint(f, STRONG, header)?;
        for file in &self.files {
            write!(f, "\n{:width$}", file.path)?;
            write_ratio(f, Ratio::of(file.line_hits()))?;
            write_ratio(f, Ratio::of(file.branch_hits()))?;
            write_gaps(f, &gaps(file))?;
        }
        writeln!(f)?;
        paint(f, STRONG, format_args!("{:width$}", "Total"))?;
        write_ratio(f, self.lines())?;
        write_ratio(f, self.branches())?;
        writeln!(f)
    }
}

fn write_ratio(f: &mut Formatter<'_>, ratio: Ratio) -> fmt::Result {
    if ratio.total == 0 {
        return write!(f, "{:>20}", "-");
    }
    let style = match ratio.percent() {
        100.0 => GOOD,
        75.0.. => WARNING,
        _ => BAD,
    };
    write!(f, "{:>13}", format!("{}/{}", ratio.reached, ratio.total))?;
    paint(f, style, format_args!("{ratio:>7}"))
}

fn write_gaps(f: &mut Formatter<'_>, gaps: &[String]) -> fmt::Result {
    match gaps.len() {
        0 => Ok(()),
        1..=MAX_GAPS => write!(f, "  {}", gaps.join(", ")),
        all => write!(f, "  {} and {} more", gaps[..MAX_GAPS].join(", "), all - MAX_GAPS),
    }
}

/// Runs of lines that never ran, as `4-9`, and lines that went only one way, as `3?`.
fn gaps(file: &FileCoverage) -> Vec<String> {
    let runnable: Vec<_> = file.lines.iter().filter(|line| line.hits.is_some()).collect();
    let runs = runnable.chunk_by(|left, right| left.hits == Some(0) && right.hits == Some(0));
    let describe = |run: &[&super::Line]| match run {
        [line] if line.is_partial() => Some(format!("{}?", line.number)),
        [line] => (line.hits == Some(0)).then(|| line.number.to_string()),
        [first, .., last] => Some(format!("{}-{}", first.number, last.number)),
        [] => None,
    };
    runs.filter_map(describe).collect()
}
