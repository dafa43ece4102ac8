//! An assertion that failed, as it is shown.

use std::fmt;

use chartwright_yaml::terminal::escape_line;

use crate::diff;
use crate::mismatch::Mismatch;
use crate::style::{BAD, GOOD, PLAIN, paint_lines};

/// One assertion over a whole chart can fail for every document.
const MAX_MISMATCHES: usize = 10;

/// Beside a diff, longer values are left out.
const MAX_LINES_BESIDE_DIFF: usize = 15;

#[derive(Debug)]
pub(crate) struct Failure {
    /// The assertion's position in `asserts`.
    pub index: usize,
    pub name: &'static str,
    /// Its file and line.
    pub place: String,
    /// The first few.
    pub mismatches: Vec<Mismatch>,
    /// How many there were.
    pub count: usize,
}

impl Failure {
    pub fn new(
        index: usize,
        name: &'static str,
        place: String,
        mut mismatches: Vec<Mismatch>,
    ) -> Self {
        let count = mismatches.len();
        mismatches.truncate(MAX_MISMATCHES);
        Self { index, name, place, mismatches, count }
    }

    /// The first mismatch, for a reader who sees the assertion.
    pub fn without_place(&self) -> String {
        let first = self.mismatches.first().map(Mismatch::to_string).unwrap_or_default();
        format!("`{}` fails\n{}", self.name, first.trim_end())
    }

    pub fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let title = format!("- asserts[{}] `{}` fail", self.index, self.name);
        paint_lines(f, depth, BAD, title)?;
        paint_lines(f, depth + 1, PLAIN, format!("Assertion:\t{}", self.place))?;
        for mismatch in &self.mismatches {
            mismatch.write(f, depth + 1)?;
        }
        match self.count - self.mismatches.len() {
            0 => Ok(()),
            more => paint_lines(f, depth + 1, PLAIN, format!("... and {more} more")),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

impl Mismatch {
    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let facts = [
            ("Template", self.template.clone()),
            ("DocumentIndex", self.document.map(|it| it.to_string())),
            ("Path", self.path.clone()),
        ];
        for (label, fact) in facts {
            if let Some(fact) = fact {
                paint_lines(f, depth, PLAIN, format!("{label}:\t{}", escape_line(&fact)))?;
            }
        }
        self.write_values(f, depth)?;
        if !self.origin.is_empty() {
            let title = if self.offset.is_some() { "Written by" } else { "Error" };
            write_block(f, depth, title, &self.origin.join("\n"))?;
        }
        Ok(())
    }

    fn write_values(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let (expected, actual) = (self.expected.as_deref(), self.actual.as_deref());
        let pair = expected.zip(actual).filter(|_| self.comparable);
        let is_long = |text: &str| text.lines().count() > MAX_LINES_BESIDE_DIFF;
        let is_left_to_diff = pair.is_some_and(|(left, right)| is_long(left) || is_long(right));
        match expected.filter(|_| !is_left_to_diff) {
            Some(expected) => write_block(f, depth, &self.headline, expected)?,
            None => paint_lines(f, depth, PLAIN, &self.headline)?,
        }
        if let Some(actual) = actual.filter(|_| !is_left_to_diff) {
            write_block(f, depth, "Actual", actual)?;
        }
        if self.differs_in_secrets && pair.is_some() {
            return write_block(f, depth, "Diff", "only secrets differ, which are not shown");
        }
        pair.map_or(Ok(()), |(expected, actual)| write_diff(f, depth, expected, actual))
    }
}

fn write_block(f: &mut fmt::Formatter<'_>, depth: usize, title: &str, text: &str) -> fmt::Result {
    paint_lines(f, depth, PLAIN, format!("{title}:"))?;
    paint_lines(f, depth + 1, PLAIN, text)
}

fn write_diff(
    f: &mut fmt::Formatter<'_>,
    depth: usize,
    expected: &str,
    actual: &str,
) -> fmt::Result {
    if expected != actual && expected.replace("\r\n", "\n") == actual.replace("\r\n", "\n") {
        return write_block(f, depth, "Diff", "only the line endings differ: one has CRLF");
    }
    paint_lines(f, depth, PLAIN, "Diff:")?;
    for line in diff::unified(expected, actual).lines() {
        let style = match line.chars().next() {
            Some('-') => GOOD,
            Some('+') => BAD,
            _ => PLAIN,
        };
        paint_lines(f, depth + 1, style, line)?;
    }
    Ok(())
}
