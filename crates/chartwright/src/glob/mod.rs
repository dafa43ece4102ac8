//! Helm's two dialects of file name patterns, on one matcher.

mod files;
mod shell;

use std::ops::RangeInclusive;

/// A parsed pattern. Matching costs at most its length times that of the name.
#[derive(Debug)]
pub(crate) struct Glob(Vec<Part>);

#[derive(Debug)]
enum Part {
    Text(String),
    /// `?`: one character that is not a slash.
    AnyChar,
    /// `*`: any text without a slash.
    WithinFolder,
    /// `**`: any text.
    AcrossFolders,
    Class {
        negated: bool,
        ranges: Vec<RangeInclusive<char>>,
    },
    /// `{a,b}`. With no alternative at all, nothing matches.
    OneOf(Vec<Glob>),
}

impl Glob {
    pub fn matches(&self, name: &str) -> bool {
        // Nearly every name fails on the text at either end, which needs no allocation to see.
        match &self.0[..] {
            [Part::Text(text)] => name == text,
            [Part::Text(text), ..] if !name.starts_with(text) => false,
            [.., Part::Text(text)] if !name.ends_with(text) => false,
            _ => self.ends(name, vec![0]).last() == Some(&name.len()),
        }
    }

    /// The offsets, in ascending order, at which a match that begins at one of `starts` can end.
    fn ends(&self, name: &str, starts: Vec<usize>) -> Vec<usize> {
        self.0.iter().fold(starts, |starts, part| part.ends(name, &starts))
    }

    fn push_char(&mut self, c: char) {
        match self.0.last_mut() {
            Some(Part::Text(text)) => text.push(c),
            _ => self.0.push(Part::Text(c.into())),
        }
    }
}

impl Part {
    fn ends(&self, name: &str, starts: &[usize]) -> Vec<usize> {
        match self {
            Self::Text(text) => starts
                .iter()
                .filter(|&&start| name[start..].starts_with(text))
                .map(|start| start + text.len())
                .collect(),
            Self::AnyChar => after_one(name, starts, |c| c != '/'),
            Self::Class { negated, ranges } => after_one(name, starts, |c| {
                ranges.iter().any(|range| range.contains(&c)) != *negated
            }),
            Self::WithinFolder => after_any(name, starts, |c| c != '/'),
            Self::AcrossFolders => after_any(name, starts, |_| true),
            Self::OneOf(globs) => {
                let ends = globs.iter().flat_map(|glob| glob.ends(name, starts.to_vec()));
                std::collections::BTreeSet::from_iter(ends).into_iter().collect()
            }
        }
    }
}

fn after_one(name: &str, starts: &[usize], accepts: impl Fn(char) -> bool) -> Vec<usize> {
    let step = |&start: &usize| {
        let c = name[start..].chars().next().filter(|&c| accepts(c))?;
        Some(start + c.len_utf8())
    };
    starts.iter().filter_map(step).collect()
}

fn after_any(name: &str, starts: &[usize], accepts: impl Fn(char) -> bool) -> Vec<usize> {
    let mut ends = Vec::new();
    for &start in starts {
        if ends.last().is_some_and(|&last| last >= start) {
            continue;
        }
        ends.push(start);
        let run = name[start..].char_indices().take_while(|&(_, c)| accepts(c));
        ends.extend(run.map(|(at, c)| start + at + c.len_utf8()));
    }
    ends
}
