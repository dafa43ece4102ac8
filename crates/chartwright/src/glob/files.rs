//! The patterns of `.Files.Glob`: `*`, `**`, `?`, `{a,b}`, `[abc]`, `[a-z]`, `[!a]` and `\`.

use std::iter::Peekable;
use std::str::Chars;

use super::{Glob, Part};

/// Parsing and matching recurse into braces.
const MAX_BRACE_DEPTH: usize = 100;

impl Glob {
    /// As in Helm, a malformed pattern matches every file.
    pub fn files(pattern: &str) -> Self {
        sequence(&mut pattern.chars().peekable(), 0).unwrap_or(Self(vec![Part::AcrossFolders]))
    }
}

/// Reads to the end of the pattern or, inside braces, of the alternative.
fn sequence(chars: &mut Peekable<Chars>, depth: usize) -> Option<Glob> {
    let mut glob = Glob(Vec::new());
    while let Some(c) = chars.next_if(|c| depth == 0 || !matches!(c, ',' | '}')) {
        match c {
            '*' if chars.next_if_eq(&'*').is_some() => glob.0.push(Part::AcrossFolders),
            '*' => glob.0.push(Part::WithinFolder),
            '?' => glob.0.push(Part::AnyChar),
            '[' => glob.0.push(class(chars)?),
            '{' => glob.0.push(alternatives(chars, depth + 1)?),
            '\\' => chars.next().into_iter().for_each(|c| glob.push_char(c)),
            _ => glob.push_char(c),
        }
    }
    Some(glob)
}

/// The end of the pattern closes open braces.
fn alternatives(chars: &mut Peekable<Chars>, depth: usize) -> Option<Part> {
    if depth > MAX_BRACE_DEPTH {
        return None;
    }
    let mut globs = vec![sequence(chars, depth)?];
    while chars.next() == Some(',') {
        globs.push(sequence(chars, depth)?);
    }
    Some(Part::OneOf(globs))
}

/// A class is either one range or a list of characters, never both.
fn class(chars: &mut Peekable<Chars>) -> Option<Part> {
    let negated = chars.next_if_eq(&'!').is_some();
    let mut ranges = Vec::new();
    if chars.clone().nth(1) == Some('-') && chars.peek() != Some(&']') {
        let range = chars.next()?..=chars.nth(1)?;
        ranges.extend((!range.is_empty()).then_some(range));
    } else {
        while let Some(c) = chars.next_if(|&c| c != ']') {
            let c = if c == '\\' { chars.next()? } else { c };
            ranges.push(c..=c);
        }
    }
    (chars.next()? == ']' && !ranges.is_empty()).then_some(Part::Class { negated, ranges })
}
