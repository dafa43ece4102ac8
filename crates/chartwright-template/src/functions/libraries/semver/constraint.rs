//! Version constraints: `>=1.19-0`, `1.x`, `~1.2 || ^2`, `1.2 - 1.4`.

use super::version::is_label_byte;
use super::{SemverError, Version};

/// Far beyond real constraints. It bounds the search for where a range starts.
const MAX_LENGTH: usize = 4096;

/// A set of versions, in the grammar of `kubeVersion`, dependencies and `semverCompare`.
#[derive(Clone, Debug)]
pub struct Constraint {
    /// A version must meet every term of some branch.
    branches: Vec<Vec<Term>>,
}

#[derive(Clone, Debug)]
struct Term {
    operator: Operator,
    /// The version written, with zeros for what was left open.
    bound: Version,
    /// How many numbers stand before the first wildcard or gap.
    given: usize,
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    Equal,
    NotEqual,
    Above,
    AtLeast,
    Below,
    AtMost,
    Tilde,
    Caret,
}

/// Longest spellings first.
const OPERATORS: [(&str, Operator); 11] = [
    (">=", Operator::AtLeast),
    ("=>", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("=<", Operator::AtMost),
    ("!=", Operator::NotEqual),
    ("~>", Operator::Tilde),
    (">", Operator::Above),
    ("<", Operator::Below),
    ("=", Operator::Equal),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

impl Constraint {
    /// Reads a constraint.
    pub fn parse(text: &str) -> Result<Self, SemverError> {
        if text.len() > MAX_LENGTH {
            let message = format!("improper constraint: it is over {MAX_LENGTH} bytes long");
            return Err(SemverError { message });
        }
        let branches = spell_out_ranges(text)
            .split("||")
            .map(read_branch)
            .collect::<Result<_, _>>()
            .map_err(|reason| SemverError::constraint(text, reason))?;
        Ok(Self { branches })
    }

    /// Whether the version is in the set.
    ///
    /// A prerelease is only in it when the same `||` branch names some prerelease.
    pub fn matches(&self, version: &Version) -> bool {
        self.branches.iter().any(|terms| {
            let names_prerelease = |term: &Term| !term.bound.prerelease.is_empty();
            (version.prerelease.is_empty() || terms.iter().any(names_prerelease))
                && terms.iter().all(|term| term.admits(version))
        })
    }
}

impl Term {
    /// With no number given, `*` mostly acts as `0.0.0`: Helm finds `1.0.0` outside `^*` and `<=*`.
    fn admits(&self, version: &Version) -> bool {
        let bound = &self.bound;
        let order_of_first = |count: usize| version.numbers[..count].cmp(&bound.numbers[..count]);
        let within = |count: usize| version >= bound && order_of_first(count).is_eq();
        match (self.operator, self.given) {
            (Operator::AtLeast, _) => version >= bound,
            (Operator::Below, _) => version < bound,
            (Operator::Above, 0 | 3) => version > bound,
            (Operator::Above, given) => order_of_first(given).is_gt(),
            (Operator::AtMost, 3) => version <= bound,
            (Operator::AtMost, 0) => order_of_first(2).is_le(),
            (Operator::AtMost, given) => order_of_first(given).is_le(),
            (Operator::NotEqual, 1) => order_of_first(1).is_ne(),
            (Operator::NotEqual, 2) => {
                order_of_first(2).is_ne() || version.compare_prereleases(bound).is_ne()
            }
            (Operator::NotEqual, _) => version != bound,
            (Operator::Equal, 3) => version == bound,
            (Operator::Tilde, 3) if bound.numbers == [0; 3] => within(0),
            (Operator::Equal | Operator::Tilde, given) => within(given.min(2)),
            (Operator::Caret, given) => {
                let leading_zeros = bound.numbers.iter().take_while(|&&n| n == 0).count();
                within((leading_zeros + 1).min(if given == 0 { 3 } else { given }))
            }
        }
    }
}

/// Rewrites each `A - B` as `>= A, <= B`.
///
/// Helm does this on the text, before it splits at `||`, which changes results: `1||2 - 3` admits 9.
fn spell_out_ranges(text: &str) -> String {
    let mut spelled = String::new();
    let mut done = 0;
    for (dash, _) in text.match_indices('-') {
        let (Some(before), after) = (text.get(done..dash), &text[dash + 1..]) else {
            continue;
        };
        let (left, right) = (before.trim_ascii_end(), after.trim_ascii_start());
        if left.len() == before.len() || right.len() == after.len() {
            continue;
        }
        let low = left.char_indices().find_map(|(start, _)| {
            let (low, rest) = split_version(&left[start..])?;
            rest.is_empty().then(|| (&left[..start], low))
        });
        if let (Some((head, low)), Some((high, rest))) = (low, split_version(right)) {
            spelled.extend([head.trim_ascii_end(), ">= ", low, ", <= ", high, " "]);
            done = text.len() - rest.trim_ascii_start().len();
        }
    }
    spelled + &text[done..]
}

fn read_branch(text: &str) -> Result<Vec<Term>, &'static str> {
    let mut terms = Vec::new();
    let mut rest = text.trim_ascii();
    loop {
        let (term, after) = read_term(rest)?;
        terms.push(term);
        rest = after.trim_ascii_start();
        if let Some(next) = rest.strip_prefix(',') {
            rest = next.trim_ascii_start();
        } else if rest.is_empty() {
            return Ok(terms);
        } else if rest.len() == after.len() {
            return Err("expected a space, a comma or || after a version");
        }
    }
}

fn read_term(text: &str) -> Result<(Term, &str), &'static str> {
    let (operator, rest) = OPERATORS
        .iter()
        .find_map(|&(sign, operator)| Some((operator, text.strip_prefix(sign)?)))
        .unwrap_or((Operator::Equal, text));
    let (version, rest) =
        split_version(rest.trim_ascii_start()).ok_or("expected a term such as >=1.2")?;
    let version = version.strip_prefix('v').unwrap_or(version);
    let (numbers, labels) = version.split_at(version.find(['-', '+']).unwrap_or(version.len()));
    let mut numbers: Vec<&str> =
        numbers.split('.').take_while(|number| !matches!(*number, "x" | "X" | "*")).collect();
    let given = numbers.len();
    numbers.resize(3, "0");
    let bound = Version::read(&(numbers.join(".") + labels))?;
    let term = Term { operator, bound, given };
    Ok((term, rest))
}

/// Splits off the longest start of `text` that is shaped like a version with wildcards.
fn split_version(text: &str) -> Option<(&str, &str)> {
    let is_number_byte = |byte: u8| byte.is_ascii_digit() || b"xX*|".contains(&byte);
    let numbers = text.strip_prefix('v').unwrap_or(text);
    let mut rest = skip_words(numbers, is_number_byte, 3)?;
    for sign in ['-', '+'] {
        let label = rest.strip_prefix(sign);
        let after = label.and_then(|label| skip_words(label, is_label_byte, usize::MAX));
        rest = after.unwrap_or(rest);
    }
    Some(text.split_at(text.len() - rest.len()))
}

/// What follows one to `limit` words joined by dots.
fn skip_words(text: &str, is_word_byte: fn(u8) -> bool, limit: usize) -> Option<&str> {
    let mut rest = None;
    let mut next = Some(text);
    for _ in 0..limit {
        let Some(text) = next else { break };
        let length = text.bytes().take_while(|&byte| is_word_byte(byte)).count();
        if length == 0 {
            break;
        }
        rest = Some(&text[length..]);
        next = text[length..].strip_prefix('.');
    }
    rest
}
