//! Evaluates an expression, and follows which field decides its value.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use chartwright_template::regex::{Budget, Regex};

use super::error::{EvalError, EvalResult};
use super::parser::{Expr, Program};
use super::value::{Key, Source, Sourced, unescaped};
use super::{CelValue, library};
use crate::phrases::quoted;

/// What the expressions of one evaluator may cost, in nodes of expressions and values visited.
const COST_LIMIT: usize = 1_000_000;
/// The same for one expression of a policy. The server stops one at 1,000,000 of its own units,
/// of which a node takes up to five, so it would not have stopped an expression that ends here.
const POLICY_EXPRESSION_LIMIT: usize = 200_000;
/// Variables that read each other nest deeper than any one expression.
const DEEPEST: usize = 200;
const TYPES: [&str; 11] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "optional_type",
    "string",
    "type",
    "uint",
];
/// What stands before the dot in the names of some functions.
const NAMESPACES: [&str; 6] = ["format", "ip", "lists", "optional", "sets", "strings"];

/// The patterns that have been read, or found to be invalid.
#[derive(Default)]
pub(crate) struct Patterns(pub(super) RefCell<HashMap<String, Option<Rc<Regex>>>>);

pub(crate) struct Evaluator<'s> {
    globals: Vec<(&'s str, Sourced)>,
    /// The variables of the comprehensions around the current node.
    pub(super) locals: Vec<(&'s str, Sourced)>,
    /// The members of `variables`, and their values once they have been read.
    variables: HashMap<&'s str, (&'s Program<'s>, Option<EvalResult>)>,
    /// Whether a schema types the values: names are escaped then, and a list may be a set.
    pub(super) is_typed: bool,
    depth: usize,
    spent: usize,
    /// Where the current expression has to stop.
    most: usize,
    /// That of all evaluators together.
    pub(super) budget: &'s Budget,
    pub(super) patterns: &'s Patterns,
}

impl<'s> Evaluator<'s> {
    pub fn new(budget: &'s Budget, patterns: &'s Patterns) -> Evaluator<'s> {
        Evaluator {
            globals: Vec::new(),
            locals: Vec::new(),
            variables: HashMap::new(),
            is_typed: false,
            depth: 0,
            spent: 0,
            most: COST_LIMIT,
            budget,
            patterns,
        }
    }

    /// Gives a name a value, in place of any that it had.
    pub fn set(&mut self, name: &'s str, value: impl Into<Sourced>) {
        self.globals.push((name, value.into()));
    }

    /// Adds `variables.NAME`, which is evaluated when it is first read.
    pub fn define(&mut self, name: &'s str, program: &'s Program<'s>) {
        self.variables.insert(name, (program, None));
    }

    /// The value of a policy's expression.
    pub fn run(&mut self, program: &Program<'s>) -> EvalResult {
        self.most = COST_LIMIT.min(self.spent.saturating_add(POLICY_EXPRESSION_LIMIT));
        self.eval(program.expression()?)
    }

    /// The answer of a policy's expression, and the field that decided it.
    pub fn holds(&mut self, program: &Program<'s>) -> EvalResult<(bool, Source)> {
        answer("a condition", self.run(program)?)
    }

    pub(super) fn charge(&mut self, cost: usize) -> EvalResult<()> {
        if cost > self.most - self.spent {
            self.spent = self.most;
            return Err(EvalError::too_costly());
        }
        self.spent += cost;
        self.budget.spend(cost).ok_or_else(EvalError::too_costly)
    }

    pub(super) fn eval(&mut self, expression: &Expr<'s>) -> EvalResult {
        self.charge(1)?;
        if self.depth == DEEPEST {
            return Err(EvalError::too_costly());
        }
        self.depth += 1;
        let result = match expression {
            Expr::Literal(value) => Ok(value.clone().into()),
            Expr::Name(name) => self.name(name),
            Expr::Select(owner, name) => self.select(owner, name),
            Expr::Call(function, arguments) => self.call(function, arguments),
        };
        self.depth -= 1;
        result
    }

    pub(super) fn test(&mut self, user: &str, test: &Expr<'s>) -> EvalResult<(bool, Source)> {
        answer(user, self.eval(test)?)
    }

    fn bound(&self, name: &str) -> Option<&Sourced> {
        let mut names = self.globals.iter().chain(&self.locals);
        names.rfind(|(known, _)| *known == name).map(|(_, value)| value)
    }

    fn name(&self, name: &str) -> EvalResult {
        let as_type = || TYPES.into_iter().find(|it| *it == name).map(CelValue::Type);
        let found = self.bound(name).cloned().or_else(|| as_type().map(Sourced::from));
        found.ok_or_else(|| EvalError::Unknown(format!("{} is not known", quoted(name))))
    }

    fn is_free(&self, expression: &Expr<'s>, names: &[&str]) -> bool {
        matches!(expression, Expr::Name(name) if names.contains(name) && self.bound(name).is_none())
    }

    fn key(&self, name: &str) -> Sourced {
        if self.is_typed { CelValue::text(&unescaped(name)) } else { CelValue::text(name) }.into()
    }

    fn select(&mut self, owner: &Expr<'s>, name: &'s str) -> EvalResult {
        if !self.is_free(owner, &["variables"]) {
            return library::index(&self.eval(owner)?, &self.key(name));
        }
        let program = match self.variables.get(name) {
            Some((_, Some(result))) => return result.clone(),
            Some((program, None)) => *program,
            None => return Err(EvalError::Unknown(format!("{} is not defined", quoted(name)))),
        };
        let locals = std::mem::take(&mut self.locals);
        let result = program.expression().and_then(|it| self.eval(it));
        self.locals = locals;
        self.variables.insert(name, (program, Some(result.clone())));
        result
    }

    fn has(&mut self, owner: &Expr<'s>, name: &'s str) -> EvalResult {
        if self.is_free(owner, &["variables"]) {
            return self.select(owner, name).map(|it| CelValue::Bool(true).with(it.source));
        }
        let Sourced { value, source } = library::entry(&self.eval(owner)?, &self.key(name))?;
        Ok(CelValue::Bool(matches!(value, CelValue::Optional(Some(_)))).with(source))
    }

    /// The forms that decide for themselves which of their parts to evaluate.
    fn call(&mut self, function: &str, arguments: &[Expr<'s>]) -> EvalResult {
        match (function, arguments) {
            ("&&" | "||", _) => {
                let user = if function == "||" { "`||`" } else { "`&&`" };
                any_or_all(function == "||", arguments.iter().map(|side| self.test(user, side)))
            }
            ("?", [condition, chosen, otherwise]) => {
                let (holds, source) = self.test("`?`", condition)?;
                let result = self.eval(if holds { chosen } else { otherwise })?;
                Ok(result.value.with(result.source.or(&Source { is_secret: false, ..source })))
            }
            ("has", [Expr::Select(owner, name)]) => self.has(owner, name),
            (".?", [Expr::Select(owner, name)]) => {
                library::entry(&self.eval(owner)?, &self.key(name))
            }
            ("or" | "orValue", [optional, fallback]) => self.or(function, optional, fallback),
            (_, [Expr::Name(namespace), rest @ ..]) if self.is_free(&arguments[0], &NAMESPACES) => {
                self.apply(&format!("{namespace}.{function}"), rest)
            }
            _ => self
                .comprehension(function, arguments)
                .unwrap_or_else(|| self.apply(function, arguments)),
        }
    }

    fn or(&mut self, function: &str, optional: &Expr<'s>, fallback: &Expr<'s>) -> EvalResult {
        let first = self.eval(optional)?;
        match &first.value {
            CelValue::Optional(Some(_)) if function == "or" => Ok(first),
            CelValue::Optional(Some(inner)) => Ok(library::inside(inner, &first.source)),
            CelValue::Optional(None) => {
                let Sourced { value, source } = self.eval(fallback)?;
                // Of two fields that are absent, the first is the one to set.
                let is_absent = source.absent_key.is_some();
                let source =
                    if is_absent { first.source.or(&source) } else { source.or(&first.source) };
                Ok(value.with(source))
            }
            _ => Ok(first),
        }
    }

    /// A function or an operator that takes the values of all its arguments.
    fn apply(&mut self, function: &str, arguments: &[Expr<'s>]) -> EvalResult {
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let argument = self.eval(argument)?;
            let is_looked_into = match argument.value {
                CelValue::Map(_) => matches!(function, "[" | "[?" | "size" | "in"),
                CelValue::List(_) => matches!(function, "[" | "[?" | "size"),
                _ => false,
            };
            let is_null_test = matches!(function, "==" | "!=")
                && arguments.iter().any(|it| matches!(it, Expr::Literal(CelValue::Null)));
            if !is_looked_into && !is_null_test {
                self.charge(argument.value.weight())?;
            }
            values.push(argument);
        }
        match (function, &values[..]) {
            ("[", [owner, key]) => library::index(owner, key),
            ("[?", [owner, key]) => library::entry(owner, key),
            ("in", [key, map @ Sourced { value: CelValue::Map(_), .. }])
                if Key::new(&key.value).is_some() =>
            {
                let Sourced { value, source } = library::entry(map, key)?;
                let is_there = matches!(value, CelValue::Optional(Some(_)));
                Ok(CelValue::Bool(is_there).with(key.source.clone().or(&source)))
            }
            _ => {
                let source = values.iter().fold(Source::default(), |all, it| all.or(&it.source));
                match library::call(self, function, &values) {
                    // An entry does not take after its map, as an item does after its list.
                    Ok(CelValue::Map(query)) if function == "getQuery" => {
                        let entries = query
                            .iter()
                            .map(|(key, it)| (key.clone(), it.clone().under(&values[0])));
                        Ok(CelValue::Map(Rc::new(entries.collect())).with(source))
                    }
                    Ok(value) => Ok(value.with(source)),
                    Err(error) => Err(error.at(&source)),
                }
            }
        }
    }
}

/// `user` is what needs a bool, for the message.
fn answer(user: &str, result: Sourced) -> EvalResult<(bool, Source)> {
    match result.value {
        CelValue::Bool(answer) => Ok((answer, result.source)),
        CelValue::Opaque(what) => Err(EvalError::reads(what)),
        other => {
            let message = format!("{user} takes a bool, and gets {}", other.type_name());
            Err(EvalError::Mismatch(message, result.source))
        }
    }
}

/// `||` or `&&` over many answers, where one that decides the result hides any error. If none
/// does, the last field counts: guards come first.
pub(super) fn any_or_all(
    decisive: bool,
    answers: impl Iterator<Item = EvalResult<(bool, Source)>>,
) -> EvalResult {
    let (mut last, mut failure) = (Source::default(), None);
    for answer in answers {
        match (answer, &failure) {
            (Ok((answer, source)), _) if answer == decisive => {
                return Ok(CelValue::Bool(decisive).with(source));
            }
            (Ok((_, source)), _) => last = source.or(&last),
            (Err(_), Some(EvalError::Unknown(_))) => {}
            (Err(error @ EvalError::Unknown(_)), _) | (Err(error), None) => failure = Some(error),
            (Err(_), Some(_)) => {}
        }
    }
    failure.map_or(Ok(CelValue::Bool(!decisive).with(last)), Err)
}
