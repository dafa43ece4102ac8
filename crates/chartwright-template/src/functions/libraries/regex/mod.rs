//! Regular expressions in Go's syntax (RE2), as Helm's functions read them.
//!
//! ```
//! use chartwright_template::regex::Regex;
//!
//! // A stray brace is a literal, and `\w` is ASCII.
//! let action = Regex::new(r"{{ \w+ }}")?;
//! assert_eq!(action.find("a: {{ b }}"), Some(3..10));
//! assert!(!action.is_match("{{ é }}"));
//! # Ok::<(), chartwright_template::regex::RegexError>(())
//! ```

mod cache;
mod class;
mod cost;
mod escape;
mod functions;
mod matches;
mod parser;
mod replacement;
mod search;
mod unicode;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

pub use cost::Budget;
use cost::Meter;
pub(super) use functions::FUNCTIONS;
use matches::Matches;
use parser::{Alphabet, Parsed};
use regex_automata::nfa::thompson;
use search::Automaton;

use crate::{Context, Result};

/// Compiling recurses once for each level of a pattern, and an unoptimised level is this large.
const STACK_PER_LEVEL: usize = 16 << 10;

/// A regular expression. It is compiled when it first searches.
///
/// It searches bytes. As in Go, each byte that is not UTF-8 counts as one U+FFFD.
#[derive(Clone, Debug)]
pub struct Regex {
    pattern: String,
    /// The name of each group, from group 1.
    group_names: Vec<Option<String>>,
    /// Roughly the number of states that all of Unicode needs.
    size: usize,
    /// For ASCII text, which is nearly all that charts search. It is many times cheaper to build.
    ascii: OnceLock<Automaton>,
    unicode: OnceLock<Automaton>,
}

impl Regex {
    /// Reads a pattern.
    pub fn new(pattern: &str) -> Result<Self, RegexError> {
        let Parsed { group_names, size, .. } = parser::parse(pattern, Alphabet::Ascii)
            .map_err(|reason| RegexError::new(pattern, reason))?;
        let (ascii, unicode) = Default::default();
        Ok(Self { pattern: pattern.to_owned(), group_names, size, ascii, unicode })
    }

    /// The steps to charge a render before [`new`](Self::new) reads `pattern`.
    pub fn steps_to_read(pattern: &str) -> usize {
        cost::of_parsing(pattern)
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.pattern
    }

    /// Whether the pattern matches anywhere in the text.
    pub fn is_match(&self, text: impl AsRef<[u8]>) -> bool {
        self.find(text).is_some()
    }

    /// Like [`is_match`](Self::is_match), but within the limits of a render.
    pub fn is_match_within(&self, cx: Context<'_>, text: &[u8]) -> Result<bool> {
        Ok(self.find_metered(Meter::Render(cx), text)?.is_some())
    }

    /// Like [`is_match`](Self::is_match), but `None` if the budget runs out.
    pub fn is_match_on(&self, budget: &Budget, text: &str) -> Option<bool> {
        Some(self.find_metered(Meter::Budget(budget), text.as_bytes()).ok()?.is_some())
    }

    /// Where the first match is, in bytes.
    pub fn find(&self, text: impl AsRef<[u8]>) -> Option<Range<usize>> {
        self.find_metered(Meter::Unlimited, text.as_ref()).ok()?
    }

    fn find_metered(&self, meter: Meter<'_>, text: &[u8]) -> Result<Option<Range<usize>>> {
        Matches::new(meter, self, text)?.next()
    }

    fn automaton_for(&self, meter: Meter<'_>, text: &[u8]) -> Result<&Automaton> {
        let (cell, alphabet) = match text.is_ascii() {
            true => (&self.ascii, Alphabet::Ascii),
            false => (&self.unicode, Alphabet::Unicode),
        };
        if let Some(automaton) = cell.get() {
            return Ok(automaton);
        }
        meter.spend(cost::of_parsing(&self.pattern))?;
        if alphabet == Alphabet::Unicode {
            // Turning a large class into UTF-8 takes far longer than the states that result.
            meter.spend(cost::of_compiling(self.size))?;
        }
        let parsed = parser::parse(&self.pattern, alphabet)
            .map_err(|reason| RegexError::new(&self.pattern, reason))?;
        let nfa =
            with_stack_for(&parsed, || thompson::Compiler::new().build_from_hir(&parsed.hir).ok());
        let nfa = nfa.ok_or_else(|| RegexError::new(&self.pattern, parser::TOO_LARGE))?;
        meter.spend(cost::of_compiling(nfa.states().len()))?;
        Ok(cell.get_or_init(|| Automaton::new(nfa)))
    }
}

fn with_stack_for<T>(parsed: &Parsed, compile: impl FnOnce() -> T) -> T {
    // Finding the stack's bounds costs more than compiling a flat pattern.
    const ALWAYS_FITS: usize = 8;
    if parsed.height <= ALWAYS_FITS {
        return compile();
    }
    let needed = (parsed.height + ALWAYS_FITS) * STACK_PER_LEVEL;
    chartwright_yaml::stack::with_room(needed, needed, compile)
}

/// Why a pattern was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegexError {
    message: String,
}

impl RegexError {
    fn new(pattern: &str, reason: &str) -> Self {
        let message = format!("invalid regular expression `{pattern:.200}`: {reason}");
        Self { message }
    }
}

impl fmt::Display for RegexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for RegexError {}
