//! Evaluates the forms that decide for themselves which of their parts to evaluate.

use std::rc::Rc;

use super::parser::Expr;
use super::value::unescaped;
use super::{Val, functions};

/// What one rule may cost, in nodes of expressions and values visited.
const BUDGET: usize = 1_000_000;

pub(super) enum Stop {
    Error(String),
    Unsupported,
}

pub(super) type Outcome = Result<Val, Stop>;

pub(super) struct Evaluator<'s> {
    variables: Vec<(&'s str, Val)>,
    budget: usize,
}

impl<'s> Evaluator<'s> {
    pub fn new(subject: Val) -> Evaluator<'s> {
        Evaluator { variables: vec![("self", subject)], budget: BUDGET }
    }

    fn spend(&mut self, cost: usize) -> Result<(), Stop> {
        self.budget = self.budget.checked_sub(cost).ok_or(Stop::Unsupported)?;
        Ok(())
    }

    pub fn eval(&mut self, expression: &Expr<'s>) -> Outcome {
        self.spend(1)?;
        match expression {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Name(name) => {
                let variable = self.variables.iter().rfind(|(known, _)| known == name);
                variable.map(|(_, value)| value.clone()).ok_or(Stop::Unsupported)
            }
            Expr::Select(owner, name) => {
                functions::index(&self.eval(owner)?, &Val::text(&unescaped(name)))
            }
            Expr::Call(function, arguments) => self.call(function, arguments),
        }
    }

    fn test(&mut self, expression: &Expr<'s>) -> Result<bool, Stop> {
        match self.eval(expression)? {
            Val::Bool(answer) => Ok(answer),
            _ => Err(Stop::Unsupported),
        }
    }

    fn call(&mut self, function: &str, arguments: &[Expr<'s>]) -> Outcome {
        match (function, arguments) {
            ("&&" | "||", _) => {
                decide(function == "||", arguments.iter().map(|side| self.test(side)))
            }
            ("?", [condition, chosen, otherwise]) => {
                let branch = if self.test(condition)? { chosen } else { otherwise };
                self.eval(branch)
            }
            ("has", [Expr::Select(owner, name)]) => match self.eval(owner)? {
                Val::Map(entries) => Ok(Val::Bool(entries.contains_key(unescaped(name).as_str()))),
                _ => Err(Stop::Unsupported),
            },
            (
                "all" | "exists" | "exists_one" | "filter" | "map",
                [range, Expr::Name(name), body],
            ) => {
                let items = match self.eval(range)? {
                    Val::List(items) => items,
                    Val::Map(entries) => entries.keys().cloned().map(Val::Text).collect(),
                    _ => return Err(Stop::Unsupported),
                };
                self.comprehension(function, &items, name, body)
            }
            _ => {
                let values = arguments
                    .iter()
                    .map(|argument| self.eval(argument))
                    .collect::<Result<Vec<_>, _>>()?;
                self.spend(values.iter().map(Val::weight).sum())?;
                functions::call(function, &values)
            }
        }
    }

    fn comprehension(
        &mut self,
        function: &str,
        items: &Rc<[Val]>,
        name: &'s str,
        body: &Expr<'s>,
    ) -> Outcome {
        let outcomes = items.iter().map(|item| {
            self.variables.push((name, item.clone()));
            let outcome =
                self.eval(body).and_then(|value| self.spend(value.weight()).map(|()| value));
            self.variables.pop();
            outcome
        });
        if function == "map" {
            return outcomes.collect::<Result<_, _>>().map(Val::List);
        }
        let answers = outcomes.map(|outcome| {
            if let Val::Bool(answer) = outcome? { Ok(answer) } else { Err(Stop::Unsupported) }
        });
        if matches!(function, "all" | "exists") {
            return decide(function == "exists", answers);
        }
        let answers = answers.collect::<Result<Vec<_>, _>>()?;
        let kept =
            items.iter().zip(answers).filter(|(_, keep)| *keep).map(|(item, _)| item.clone());
        Ok(if function == "filter" {
            Val::List(kept.collect())
        } else {
            Val::Bool(kept.count() == 1)
        })
    }
}

/// `||` or `&&` over many answers, where one that decides the result hides any error.
fn decide(decisive: bool, answers: impl Iterator<Item = Result<bool, Stop>>) -> Outcome {
    let mut outcome = Ok(Val::Bool(!decisive));
    for answer in answers {
        match answer {
            Ok(answer) if answer == decisive => return Ok(Val::Bool(decisive)),
            Err(stop) if !matches!(outcome, Err(Stop::Unsupported)) => outcome = Err(stop),
            _ => {}
        }
    }
    outcome
}
