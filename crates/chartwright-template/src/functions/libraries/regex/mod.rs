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
mod escape;
mod functions;
mod matches;
mod parser;
mod replacement;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta;
use regex_automata::nfa::thompson::{self, backtrack::BoundedBacktracker};

pub(super) use functions::FUNCTIONS;
use matches::Matches;
use parser::{Alphabet, Parsed};

/// Compiling recurses once for each level of a pattern, and an unoptimised level is this large.
const STACK_PER_LEVEL: usize = 16 << 10;

/// Each quick search first clears a table as long as the text, so long texts need another engine.
const MAX_QUICK_TEXT: usize = 4096;

/// A compiled regular expression.
///
/// It searches bytes. As in Go, each byte that is not UTF-8 counts as one U+FFFD.
#[derive(Clone, Debug)]
pub struct Regex {
    pattern: String,
    /// The name of each group, from group 1.
    group_names: Vec<Option<String>>,
    /// Roughly the number of states that all of Unicode needs.
    size: usize,
    /// For short ASCII text, which is nearly all that charts search. Leaving out the rest of
    /// Unicode and the faster engines makes it many times cheaper to build.
    quick: BoundedBacktracker,
    /// For any other text, built when some turns up.
    general: OnceLock<meta::Regex>,
}

impl Regex {
    /// Compiles a pattern.
    pub fn new(pattern: &str) -> Result<Self, RegexError> {
        let fail = |reason: &str| RegexError::new(pattern, reason);
        let parsed = parser::parse(pattern, Alphabet::Ascii).map_err(fail)?;
        let quick = with_stack_for(&parsed, || {
            let nfa = thompson::Compiler::new().build_from_hir(&parsed.hir);
            BoundedBacktracker::new_from_nfa(nfa.ok()?).ok()
        });
        Ok(Self {
            pattern: pattern.to_owned(),
            group_names: parsed.group_names,
            size: parsed.size,
            quick: quick.ok_or_else(|| fail(parser::TOO_LARGE))?,
            general: OnceLock::new(),
        })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.pattern
    }

    /// Whether the pattern matches anywhere in the text.
    pub fn is_match(&self, text: impl AsRef<[u8]>) -> bool {
        self.find(text).is_some()
    }

    /// Where the first match is, in bytes.
    pub fn find(&self, text: impl AsRef<[u8]>) -> Option<Range<usize>> {
        Matches::new(self, text.as_ref()).next()
    }

    fn is_quick_for(&self, text: &[u8]) -> bool {
        // For a very large pattern the engine's limit is 0, and even that is too long.
        text.len() < self.quick.max_haystack_len().min(MAX_QUICK_TEXT) && text.is_ascii()
    }

    /// How many states a search may have to follow at each byte.
    fn breadth(&self) -> usize {
        self.quick.get_nfa().states().len()
    }

    fn general(&self) -> &meta::Regex {
        self.general.get_or_init(|| {
            let parsed = parser::parse(&self.pattern, Alphabet::Unicode)
                .expect("the alphabet does not decide whether a pattern parses");
            let config = meta::Config::new().nfa_size_limit(None);
            with_stack_for(&parsed, || {
                let built = meta::Builder::new().configure(config).build_from_hir(&parsed.hir);
                built.expect("the parser bounds the size")
            })
        })
    }
}

fn with_stack_for<T>(parsed: &Parsed, compile: impl FnOnce() -> T) -> T {
    // The first look at the stack's bounds costs more than compiling a flat pattern.
    const ALWAYS_FITS: usize = 8;
    if parsed.height <= ALWAYS_FITS {
        return compile();
    }
    let needed = (parsed.height + ALWAYS_FITS) * STACK_PER_LEVEL;
    stacker::maybe_grow(needed, needed, compile)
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
