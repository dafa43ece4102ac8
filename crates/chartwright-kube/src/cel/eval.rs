//! Evaluates the forms that decide for themselves which of their parts to evaluate.

use std::rc::Rc;

use chartwright_template::regex::{Budget, Regex};

use super::parser::Expr;
use super::value::unescaped;
use super::{CelValue, functions};

/// What one rule may cost, in nodes of expressions and values visited.
const RULE_BUDGET: usize = 1_000_000;

pub(super) enum EvalError {
    Error(String),
    Unsupported,
}

pub(super) type EvalResult = Result<CelValue, EvalError>;

pub(super) struct Evaluator<'s> {
    variables: Vec<(&'s str, CelValue)>,
    left: usize,
    /// That of all rules together.
    budget: &'s Budget,
}

impl<'s> Evaluator<'s> {
    pub fn new(subject: CelValue, budget: &'s Budget) -> Evaluator<'s> {
        Evaluator { variables: vec![("self", subject)], left: RULE_BUDGET, budget }
    }

    pub fn with(mut self, name: &'s str, value: CelValue) -> Evaluator<'s> {
        self.variables.push((name, value));
        self
    }

    fn charge(&mut self, cost: usize) -> Result<(), EvalError> {
        self.left = self.left.checked_sub(cost).ok_or(EvalError::Unsupported)?;
        self.budget.spend(cost).ok_or(EvalError::Unsupported)
    }

    pub fn eval(&mut self, expression: &Expr<'s>) -> EvalResult {
        self.charge(1)?;
        match expression {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Name(name) => {
                let variable = self.variables.iter().rfind(|(known, _)| known == name);
                variable.map(|(_, value)| value.clone()).ok_or(EvalError::Unsupported)
            }
            Expr::Select(owner, name) => {
                functions::index(&self.eval(owner)?, &CelValue::text(&unescaped(name)))
            }
            Expr::Call(function, arguments) => self.call(function, arguments),
        }
    }

    fn test(&mut self, expression: &Expr<'s>) -> Result<bool, EvalError> {
        match self.eval(expression)? {
            CelValue::Bool(answer) => Ok(answer),
            _ => Err(EvalError::Unsupported),
        }
    }

    fn call(&mut self, function: &str, arguments: &[Expr<'s>]) -> EvalResult {
        match (function, arguments) {
            ("&&" | "||", _) => {
                any_or_all(function == "||", arguments.iter().map(|side| self.test(side)))
            }
            ("?", [condition, chosen, otherwise]) => {
                let branch = if self.test(condition)? { chosen } else { otherwise };
                self.eval(branch)
            }
            ("has", [Expr::Select(owner, name)]) => match self.eval(owner)? {
                CelValue::Map(entries) => {
                    Ok(CelValue::Bool(entries.contains_key(unescaped(name).as_str())))
                }
                _ => Err(EvalError::Unsupported),
            },
            (
                "all" | "exists" | "exists_one" | "filter" | "map",
                [range, Expr::Name(name), body],
            ) => {
                let items = match self.eval(range)? {
                    CelValue::List(items) => items,
                    CelValue::Map(entries) => entries.keys().cloned().map(CelValue::Text).collect(),
                    _ => return Err(EvalError::Unsupported),
                };
                self.comprehension(function, &items, name, body)
            }
            _ => {
                let values = arguments
                    .iter()
                    .map(|argument| self.eval(argument))
                    .collect::<Result<Vec<_>, _>>()?;
                self.charge(values.iter().map(CelValue::weight).sum())?;
                match (function, &values[..]) {
                    ("matches", [CelValue::Text(text), CelValue::Text(pattern)]) => self
                        .matches(text, pattern)
                        .map(CelValue::Bool)
                        .ok_or(EvalError::Unsupported),
                    _ => functions::call(function, &values),
                }
            }
        }
    }

    fn matches(&self, text: &str, pattern: &str) -> Option<bool> {
        self.budget.spend(Regex::steps_to_read(pattern))?;
        Regex::new(pattern).ok()?.is_match_on(self.budget, text)
    }

    fn comprehension(
        &mut self,
        function: &str,
        items: &Rc<[CelValue]>,
        name: &'s str,
        body: &Expr<'s>,
    ) -> EvalResult {
        let results = items.iter().map(|item| {
            self.variables.push((name, item.clone()));
            let result =
                self.eval(body).and_then(|value| self.charge(value.weight()).map(|()| value));
            self.variables.pop();
            result
        });
        if function == "map" {
            return results.collect::<Result<_, _>>().map(CelValue::List);
        }
        let answers = results.map(|result| {
            if let CelValue::Bool(answer) = result? {
                Ok(answer)
            } else {
                Err(EvalError::Unsupported)
            }
        });
        if matches!(function, "all" | "exists") {
            return any_or_all(function == "exists", answers);
        }
        let answers = answers.collect::<Result<Vec<_>, _>>()?;
        let kept =
            items.iter().zip(answers).filter(|(_, keep)| *keep).map(|(item, _)| item.clone());
        Ok(if function == "filter" {
            CelValue::List(kept.collect())
        } else {
            CelValue::Bool(kept.count() == 1)
        })
    }
}

/// `||` or `&&` over many answers, where one that decides the result hides any error.
fn any_or_all(
    decisive: bool,
    answers: impl Iterator<Item = Result<bool, EvalError>>,
) -> EvalResult {
    let mut result = Ok(CelValue::Bool(!decisive));
    for answer in answers {
        match answer {
            Ok(answer) if answer == decisive => return Ok(CelValue::Bool(decisive)),
            Err(stop) if !matches!(result, Err(EvalError::Unsupported)) => result = Err(stop),
            _ => {}
        }
    }
    result
}
