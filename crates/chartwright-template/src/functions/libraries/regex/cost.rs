//! What reading, compiling and running a pattern are charged.

use std::cell::Cell;

use crate::{Context, Error, Result};

const STEPS_PER_PATTERN_BYTE: usize = 10;
const STEPS_PER_STATE: usize = 30;
/// Setting up the compiler, whatever the pattern.
const STEPS_PER_COMPILATION: usize = 100;
/// Looking up a class such as `\p{Greek}`.
const STEPS_PER_UNICODE_CLASS: usize = 1_000;
/// Adding the other case of every letter in a class that reaches beyond ASCII.
const STEPS_PER_CASE_FOLDING: usize = 10_000;

/// The steps that work outside a render may still take.
#[derive(Debug)]
pub struct Budget(Cell<usize>);

impl Budget {
    /// A step is one of a render's.
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    /// Takes the steps. It is `None` from the first time that too few are left.
    pub fn spend(&self, steps: usize) -> Option<()> {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }
}

/// What the work on a pattern is charged to.
#[derive(Clone, Copy)]
pub(super) enum Meter<'a> {
    Unlimited,
    Render(Context<'a>),
    Budget(&'a Budget),
}

impl Meter<'_> {
    #[inline]
    pub fn spend(self, steps: usize) -> Result<()> {
        match self {
            Self::Unlimited => Ok(()),
            Self::Render(cx) => cx.spend(steps),
            Self::Budget(budget) => budget.spend(steps).ok_or_else(|| Error::new("too much work")),
        }
    }

    pub fn check_room(self, bytes: usize) -> Result<()> {
        match self {
            Self::Render(cx) => cx.check_room(bytes),
            Self::Unlimited | Self::Budget(_) => Ok(()),
        }
    }
}

/// An upper estimate from the text alone, so that it can be charged before the work.
pub(super) fn of_parsing(pattern: &str) -> usize {
    let pairs = |is_wanted: fn(&[u8]) -> bool| {
        pattern.as_bytes().windows(2).filter(|pair| is_wanted(pair)).count()
    };
    let classes = pairs(|pair| matches!(pair, [b'\\', b'p' | b'P']));
    let wide_ranges = pairs(|pair| matches!(pair, [b'-', b'\\' | 0x80..]));
    let foldings = if may_ignore_case(pattern) { classes + wide_ranges } else { 0 };
    // Closing a group may copy all that is in it, and so may adding to a large class.
    let copies = pairs(|pair| pair[1] == b')') / 4 + classes.min(4) * 16;
    let per_byte = STEPS_PER_PATTERN_BYTE + copies;
    (pattern.len().saturating_mul(per_byte))
        .saturating_add(classes.saturating_mul(STEPS_PER_UNICODE_CLASS))
        .saturating_add(foldings.saturating_mul(STEPS_PER_CASE_FOLDING))
}

pub(super) fn of_compiling(states: usize) -> usize {
    STEPS_PER_COMPILATION + states * STEPS_PER_STATE
}

fn may_ignore_case(pattern: &str) -> bool {
    let sets_flag = |rest: &str| rest.trim_start_matches(['m', 's', 'U']).starts_with('i');
    pattern.split("(?").skip(1).any(sets_flag)
}
