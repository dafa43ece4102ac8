//! CEL, the language of validation rules in CRDs and of admission policies, with the libraries
//! that Kubernetes adds.
//!
//! Types are not checked before an expression runs. Where only a cluster knows the answer, or
//! the work is too much, the answer is "unknown", never a guess.

mod comprehensions;
mod error;
mod eval;
mod lexer;
mod library;
mod parser;
mod value;

use chartwright_template::regex::Budget;
pub(crate) use error::EvalError;
pub(crate) use eval::{Evaluator, Patterns};
pub(crate) use parser::Program;
use parser::{Expr, ParseError};
pub(crate) use value::{CelValue, Source, Sourced};

use crate::phrases::quoted;

/// Names that stand for types, or for libraries of functions.
const BUILT_IN_NAMES: [&str; 25] = [
    "base64",
    "bool",
    "bytes",
    "cel",
    "double",
    "dyn",
    "format",
    "google",
    "int",
    "ip",
    "jsonpatch",
    "kubernetes",
    "list",
    "lists",
    "map",
    "math",
    "net",
    "null_type",
    "optional",
    "optional_type",
    "sets",
    "string",
    "strings",
    "type",
    "uint",
];
const RESERVED_WORDS: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];
/// The methods whose leading arguments name new variables.
const BINDERS: [&str; 13] = [
    "all",
    "bind",
    "exists",
    "existsOne",
    "exists_one",
    "filter",
    "map",
    "optFlatMap",
    "optMap",
    "sortBy",
    "transformList",
    "transformMap",
    "transformMapEntry",
];

pub(crate) enum Verdict {
    Holds,
    Fails,
    /// It stops with an error, which refuses the object too.
    Breaks(String),
    Unknown,
}

/// Evaluates a CRD's rule for a new object. A rule about `oldSelf` only applies to updates.
pub(crate) fn evaluate_rule(rule: &str, subject: &CelValue, budget: &Budget) -> Verdict {
    let Some(expression) = parsed(rule, budget) else {
        return Verdict::Unknown;
    };
    if unbound_name(&expression, &mut vec!["self"]) == Some("oldSelf") {
        return Verdict::Holds;
    }
    verdict(&expression, [("self", subject.clone())], budget)
}

/// Evaluates a rule about `oldSelf`. Any other holds: it is judged for the new object alone.
pub(crate) fn evaluate_transition(
    rule: &str,
    new: CelValue,
    old: CelValue,
    budget: &Budget,
) -> Verdict {
    let Some(expression) = parsed(rule, budget) else {
        return Verdict::Unknown;
    };
    if unbound_name(&expression, &mut vec!["self"]).is_none() {
        return Verdict::Holds;
    }
    verdict(&expression, [("self", new), ("oldSelf", old)], budget)
}

fn parsed<'s>(rule: &'s str, budget: &Budget) -> Option<Expr<'s>> {
    budget.spend(rule.len())?;
    parser::parse(rule).ok()
}

fn verdict(
    rule: &Expr<'_>,
    names: impl IntoIterator<Item = (&'static str, CelValue)>,
    budget: &Budget,
) -> Verdict {
    let patterns = Patterns::default();
    let mut evaluator = Evaluator::new(budget, &patterns);
    evaluator.is_typed = true;
    names.into_iter().for_each(|(name, value)| evaluator.set(name, value));
    match evaluator.test("a rule", rule) {
        Ok((true, _)) => Verdict::Holds,
        Ok((false, _)) => Verdict::Fails,
        Err(EvalError::Error(reason, _)) => Verdict::Breaks(reason),
        // The server has checked the rule's types against the schema, so a mismatch may be ours.
        Err(EvalError::Mismatch(..) | EvalError::Unknown(_)) => Verdict::Unknown,
    }
}

/// Why `source` cannot compile where only `variables` exist, as far as that shows without types.
pub(crate) fn fault(source: &str, variables: &[&str]) -> Option<String> {
    match parser::parse(source) {
        Ok(expression) => {
            let name = unbound_name(&expression, &mut variables.to_vec())?;
            Some(format!("there is no variable {}", quoted(name)))
        }
        Err(ParseError::Malformed(reason)) => Some(reason),
        Err(ParseError::Unsupported) => None,
    }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    let is_word =
        matches!(lexer::tokens(name).as_deref(), Ok([lexer::Token::Name(word)]) if *word == name);
    is_word && !RESERVED_WORDS.contains(&name)
}

fn unbound_name<'s>(expression: &Expr<'s>, scope: &mut Vec<&'s str>) -> Option<&'s str> {
    match expression {
        Expr::Literal(_) => None,
        Expr::Name(name) => {
            (!scope.contains(name) && !BUILT_IN_NAMES.contains(name)).then_some(name)
        }
        Expr::Select(owner, _) => unbound_name(owner, scope),
        Expr::Call(function, arguments) => {
            let outer = scope.len();
            if BINDERS.contains(function) {
                let names = arguments.iter().skip(1).take(2);
                scope.extend(names.filter_map(|name| {
                    if let Expr::Name(name) = name { Some(*name) } else { None }
                }));
            }
            let found = arguments.iter().find_map(|argument| unbound_name(argument, scope));
            scope.truncate(outer);
            found
        }
    }
}
