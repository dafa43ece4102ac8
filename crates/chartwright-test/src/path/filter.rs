//! The conditions inside `[?(…)]`.

use std::cmp::Ordering;

use chartwright_template::regex::Regex;
use chartwright_yaml::{Node, Scalar};

use super::Step;
use super::search::Search;

#[derive(Debug)]
pub(super) enum Filter {
    Any(Vec<Filter>),
    All(Vec<Filter>),
    Not(Box<Filter>),
    /// A term alone: a path that has a result, or `true`.
    Holds(Term),
    Compare(Term, Operator, Term),
    Matches(Term, Regex),
}

#[derive(Debug)]
pub(super) enum Term {
    /// A path from `@`.
    Current(Vec<Step>),
    /// A path from `$`.
    Root(Vec<Step>),
    Text(String),
    /// A number, a boolean or null.
    Literal(Scalar<'static>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Filter {
    pub fn accepts<'d>(&self, search: &mut Search<'d>, current: Node<'d>) -> bool {
        match self {
            Self::Any(filters) => filters.iter().any(|one| one.accepts(search, current)),
            Self::All(filters) => filters.iter().all(|one| one.accepts(search, current)),
            Self::Not(filter) => !filter.accepts(search, current),
            Self::Holds(Term::Literal(value)) => *value == Scalar::Bool(true),
            Self::Holds(term) => !term.values(search, current).is_empty(),
            Self::Compare(left, operator, right) => {
                let right = right.values(search, current);
                each(&left.values(search, current), |left| {
                    each(&right, |right| operator.holds(left, right))
                })
            }
            Self::Matches(term, pattern) => each(
                &term.values(search, current),
                |value| matches!(value, Some(Scalar::String(text)) if pattern.is_match(text)),
            ),
        }
    }
}

/// What a comparison sees of a value: nothing of a list or map.
type Operand<'a> = Option<Scalar<'a>>;

/// Whether there are operands and all of them pass.
fn each<'a>(operands: &[Operand<'a>], passes: impl Fn(Operand<'a>) -> bool) -> bool {
    !operands.is_empty() && operands.iter().copied().all(passes)
}

impl Term {
    fn values<'a, 'd: 'a>(
        &'a self,
        search: &mut Search<'d>,
        current: Node<'d>,
    ) -> Vec<Operand<'a>> {
        let found = match self {
            Self::Text(text) => return vec![Some(Scalar::String(text))],
            Self::Literal(value) => return vec![Some(*value)],
            Self::Current(steps) => search.follow(steps, current),
            Self::Root(steps) => search.follow(steps, search.root),
        };
        found.iter().map(|found| found.value.scalar()).collect()
    }
}

impl Operator {
    /// Only numbers have an order; values of different types are unequal.
    fn holds(self, left: Operand<'_>, right: Operand<'_>) -> bool {
        let number = |operand: Operand<'_>| operand?.as_f64();
        let order =
            number(left).zip(number(right)).and_then(|(left, right)| left.partial_cmp(&right));
        let equal = order.map_or(left.is_some() && left == right, Ordering::is_eq);
        match self {
            Self::Equal => equal,
            Self::NotEqual => !equal,
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        }
    }
}
