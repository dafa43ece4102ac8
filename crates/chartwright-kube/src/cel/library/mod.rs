//! CEL's operators and functions, and those that Kubernetes adds.
//!
//! A method's receiver is its first argument. Each family answers `None` to what it does not take.

mod conversions;
mod formats;
mod lists;
mod network;
mod operators;
mod printing;
mod quantity;
mod regex;
mod semver;
mod strings;
mod time;
mod url;

pub(super) use lists::sorted;
pub(super) use network::Cidr;
pub(super) use operators::{entry, index, inside};
pub(super) use quantity::Amount;
pub(super) use semver::Semver;
pub(super) use url::Url;

use super::CelValue;
use super::error::{EvalError, EvalResult};
use super::eval::Evaluator;
use super::value::Sourced;
use crate::phrases::quoted;

type Answer = Option<EvalResult<CelValue>>;

/// The functions of which every overload is here, so that any other use is an error on the server too.
const COMPLETE: &str = "! - + * / % < <= > >= in size int uint double string bytes bool duration \
    timestamp contains startsWith endsWith matches find findAll charAt indexOf lastIndexOf \
    lowerAscii upperAscii replace split substring trim join format isSorted sum min max first last \
    sets.contains sets.equivalent sets.intersects hasValue value quantity isQuantity url isURL ip \
    isIP cidr isCIDR containsIP containsCIDR semver isSemver validate strings.quote isLessThan \
    isGreaterThan compareTo add sub isInteger asInteger asApproximateFloat getScheme getHost \
    getHostname getPort getEscapedPath getQuery family masked prefixLength major minor patch";

pub(super) fn call(
    evaluator: &mut Evaluator<'_>,
    function: &str,
    arguments: &[Sourced],
) -> EvalResult<CelValue> {
    if let Some(result) = operators::build(function, arguments) {
        return result;
    }
    let values = Vec::from_iter(arguments.iter().map(|it| it.value.clone()));
    if values.iter().any(|it| matches!(it, CelValue::Opaque(_))) {
        return Err(EvalError::mismatch(function, &values));
    }
    let answer = operators::call(function, &values, evaluator.is_typed)
        .or_else(|| strings::call(evaluator, function, &values))
        .or_else(|| regex::call(evaluator, function, &values))
        .or_else(|| lists::call(evaluator, function, &values))
        .or_else(|| conversions::call(function, &values))
        .or_else(|| quantity::call(function, &values))
        .or_else(|| network::call(function, &values))
        .or_else(|| url::call(function, &values))
        .or_else(|| semver::call(function, &values))
        .or_else(|| formats::call(function, &values))
        .or_else(|| time::call(function, &values));
    answer.unwrap_or_else(|| match COMPLETE.split(' ').any(|known| known == function) {
        true => Err(EvalError::mismatch(function, &values)),
        false => Err(EvalError::Unknown(format!("the function {} is not known", quoted(function)))),
    })
}

/// The value, or the error that a string is not `what`.
fn parsed(value: Option<CelValue>, what: &str) -> Answer {
    Some(value.ok_or_else(|| EvalError::new(format!("a string is not {what}"))))
}

/// What `isLessThan`, `isGreaterThan` or `compareTo` makes of an order.
fn compared(function: &str, order: std::cmp::Ordering) -> Option<CelValue> {
    match function {
        "isLessThan" => Some(CelValue::Bool(order.is_lt())),
        "isGreaterThan" => Some(CelValue::Bool(order.is_gt())),
        "compareTo" => Some(CelValue::Int(order as i64)),
        _ => None,
    }
}

fn uncertain_equality() -> EvalError {
    EvalError::Unknown("it compares values that are not fully known".to_owned())
}
