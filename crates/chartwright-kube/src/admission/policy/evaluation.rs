//! Runs one policy's expressions on one request.

use chartwright_template::regex::Budget;

use super::inputs::Inputs;
use crate::cel::{CelValue, EvalError, Evaluator, Patterns, Program, Source, Sourced};
use crate::field::Field;

/// The server ignores a longer result of `messageExpression`.
const LONGEST_MESSAGE: usize = 5 * 1024;

/// An expression, and where it is written.
type Expression<'a> = (Field<'a>, Program<'a>);

/// A policy whose expressions have been read.
pub(super) struct Compiled<'a> {
    conditions: Vec<Expression<'a>>,
    variables: Vec<(&'a str, Program<'a>)>,
    /// Each with its `messageExpression`.
    validations: Vec<(Expression<'a>, Program<'a>)>,
    annotations: Vec<Expression<'a>>,
}

/// An expression that does not let the object pass.
pub(super) struct Failure<'a> {
    pub expression: Field<'a>,
    pub outcome: Outcome,
    /// The field that decided it.
    pub source: Source,
}

#[derive(PartialEq)]
pub(super) enum Outcome {
    /// It is false, and this is the policy's message, if it has one.
    False(Option<String>),
    /// It stops with this error.
    Error(String),
    /// It was not evaluated, for this reason.
    Unknown(String),
}

impl<'a> Failure<'a> {
    fn of_error(expression: Field<'a>, error: EvalError) -> Failure<'a> {
        let (outcome, source) = match error {
            EvalError::Error(why, source) | EvalError::Mismatch(why, source) => {
                (Outcome::Error(why), source)
            }
            EvalError::Unknown(why) => (Outcome::Unknown(why), Source::default()),
        };
        Failure { expression, outcome, source }
    }

    /// Whether it is the error of an audit annotation, which denies whatever the binding's actions are.
    pub fn always_denies(&self) -> bool {
        self.expression.key() == "valueExpression"
    }
}

impl<'a> Compiled<'a> {
    pub fn new(spec: Field<'a>) -> Compiled<'a> {
        let read = |owner: Field<'a>, key| (owner.get(key), Program::new(owner.get(key).text()));
        let items = |key| spec.get(key).items();
        Compiled {
            conditions: items("matchConditions").map(|it| read(it, "expression")).collect(),
            variables: items("variables")
                .map(|it| (it.get("name").text(), read(it, "expression").1))
                .collect(),
            validations: items("validations")
                .map(|it| (read(it, "expression"), read(it, "messageExpression").1))
                .collect(),
            annotations: items("auditAnnotations").map(|it| read(it, "valueExpression")).collect(),
        }
    }

    pub fn failures(
        &self,
        inputs: &Inputs<'a>,
        parameters: &Sourced,
        budget: &Budget,
        patterns: &Patterns,
    ) -> Vec<Failure<'a>> {
        let mut evaluator = Evaluator::new(budget, patterns);
        evaluator.set("object", inputs.object.clone());
        evaluator.set("oldObject", inputs.old_object.clone());
        evaluator.set("request", inputs.request.clone());
        evaluator.set("params", parameters.clone());
        evaluator.set("authorizer", CelValue::Opaque("what the user is allowed to do"));
        evaluator.set("namespaceObject", CelValue::Null);

        let (mut broken, mut unknown) = (None, None);
        for (expression, program) in &self.conditions {
            match evaluator.holds(program) {
                Ok((true, _)) => {}
                Ok((false, _)) => return Vec::new(),
                Err(error @ EvalError::Unknown(_)) => {
                    unknown = Some(Failure::of_error(*expression, error))
                }
                Err(error) => broken = broken.or(Some(Failure::of_error(*expression, error))),
            }
        }
        let failures = match broken {
            Some(broken) => vec![broken],
            None => {
                evaluator.set("namespaceObject", inputs.namespace.clone());
                self.validate(evaluator)
            }
        };
        // Whether the policy applies does not matter to an object that meets it.
        unknown.filter(|_| !failures.is_empty()).map_or(failures, |unknown| vec![unknown])
    }

    fn validate<'s>(&'s self, mut evaluator: Evaluator<'s>) -> Vec<Failure<'a>> {
        self.variables.iter().for_each(|(name, program)| evaluator.define(name, program));
        let mut failures = Vec::new();
        for ((expression, program), message) in &self.validations {
            match evaluator.holds(program) {
                Ok((true, _)) => {}
                Ok((false, source)) => {
                    let fixed = || {
                        expression
                            .parent()?
                            .get("message")
                            .non_empty()
                            .map(|it| it.trim().to_owned())
                    };
                    let outcome =
                        Outcome::False(computed(evaluator.run(message).ok()).or_else(fixed));
                    failures.push(Failure { expression: *expression, outcome, source });
                }
                Err(error) => failures.push(Failure::of_error(*expression, error)),
            }
        }
        for (expression, program) in &self.annotations {
            // One that cannot be evaluated, such as the name of the user, is there for the log alone.
            let error =
                evaluator.run(program).err().filter(|it| !matches!(it, EvalError::Unknown(_)));
            failures.extend(error.map(|error| Failure::of_error(*expression, error)));
        }
        failures
    }
}

/// The result of a `messageExpression`, unless the server ignores it or a secret went into it.
fn computed(result: Option<Sourced>) -> Option<String> {
    let Sourced { value: CelValue::Text(text), source } = result? else {
        return None;
    };
    let text = text.trim();
    let is_usable = !text.is_empty() && !text.contains('\n') && text.len() <= LONGEST_MESSAGE;
    (is_usable && !source.is_secret).then(|| text.to_owned())
}
