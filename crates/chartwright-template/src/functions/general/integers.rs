//! Arithmetic on `int64`, which wraps around.

use super::conversion::AsInteger;
use crate::{Error, Function, Result, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("add", |terms| fold(AsInteger(0), terms, i64::wrapping_add)),
    function!("add1", |AsInteger(number)| number.wrapping_add(1)),
    function!("biggest", |first, rest| fold(first, rest, i64::max)),
    function!("div", |dividend, divisor| divide(dividend, divisor, i64::wrapping_div)),
    function!("max", |first, rest| fold(first, rest, i64::max)),
    function!("min", |first, rest| fold(first, rest, i64::min)),
    function!("mod", |dividend, divisor| divide(dividend, divisor, i64::wrapping_rem)),
    function!("mul", |first, rest| fold(first, rest, i64::wrapping_mul)),
    function!("sub", |AsInteger(left), AsInteger(right)| left.wrapping_sub(right)),
];

type Operator = fn(i64, i64) -> i64;

fn fold(AsInteger(first): AsInteger, rest: Vec<AsInteger>, operator: Operator) -> i64 {
    rest.into_iter().fold(first, |total, AsInteger(next)| operator(total, next))
}

fn divide(dividend: AsInteger, divisor: AsInteger, operator: Operator) -> Result<i64> {
    match divisor.0 {
        0 => Err(Error::new("division by zero")),
        divisor => Ok(operator(dividend.0, divisor)),
    }
}
