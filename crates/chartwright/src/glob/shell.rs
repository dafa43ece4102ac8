//! The patterns of `.helmignore` and `--show-only`: `*`, `?`, `[a-z]`, `[^a]` and `\`.

use std::iter::Peekable;
use std::str::Chars;

use super::{Glob, Part};

impl Glob {
    /// For a malformed pattern, the error holds the part of it up to the last `*` before the fault.
    pub fn shell(pattern: &str) -> Result<Self, Self> {
        let mut glob = Self(Vec::new());
        let mut chars = pattern.chars().peekable();
        while let Some(c) = chars.next() {
            if glob.push_shell(c, &mut chars).is_none() {
                let star = glob.0.iter().rposition(|part| matches!(part, Part::WithinFolder));
                glob.0.truncate(star.unwrap_or(0));
                glob.0.push(Part::AcrossFolders);
                return Err(glob);
            }
        }
        Ok(glob)
    }

    /// The pattern that no name matches.
    pub fn nothing() -> Self {
        Self(vec![Part::OneOf(Vec::new())])
    }

    fn push_shell(&mut self, c: char, rest: &mut Peekable<Chars>) -> Option<()> {
        match c {
            '*' => self.0.push(Part::WithinFolder),
            '?' => self.0.push(Part::AnyChar),
            '[' => self.0.push(class(rest)?),
            '\\' => self.push_char(rest.next()?),
            _ => self.push_char(c),
        }
        Some(())
    }
}

fn class(chars: &mut Peekable<Chars>) -> Option<Part> {
    let negated = chars.next_if_eq(&'^').is_some();
    let mut ranges = Vec::new();
    while ranges.is_empty() || chars.next_if_eq(&']').is_none() {
        let low = class_member(chars)?;
        let high = match chars.next_if_eq(&'-') {
            Some(_) => class_member(chars)?,
            None => low,
        };
        ranges.push(low..=high);
    }
    Some(Part::Class { negated, ranges })
}

fn class_member(chars: &mut Peekable<Chars>) -> Option<char> {
    match chars.next()? {
        '-' | ']' => None,
        '\\' => chars.next(),
        c => Some(c),
    }
}
