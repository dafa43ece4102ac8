//! Arithmetic on `float64`. The four operations work on decimals, so `addf 0.1 0.2` is `0.3`.

use bigdecimal::{BigDecimal, RoundingMode, Zero};

use super::conversion::AsFloat;
use crate::format::push_float_as;
use crate::{Context, Error, Function, Int, Result, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("add1f", |cx, number| calculate(cx, number, vec![AsFloat(1.0)], add)),
    function!("addf", |cx, terms| calculate(cx, AsFloat(0.0), terms, add)),
    function!("ceil", |AsFloat(number)| number.ceil()),
    function!("divf", |cx, first, rest| calculate(cx, first, rest, divide)),
    function!("floor", |AsFloat(number)| number.floor()),
    function!("maxf", largest),
    function!("minf", smallest),
    function!("mulf", |cx, first, rest| calculate(cx, first, rest, |a, b| Ok(a * b))),
    function!("round", round),
    function!("subf", |cx, first, rest| calculate(cx, first, rest, |a, b| Ok(a - b))),
];

const QUOTIENT_PLACES: i64 = 16;

fn calculate(
    cx: Context<'_>,
    first: AsFloat,
    rest: Vec<AsFloat>,
    operator: fn(BigDecimal, BigDecimal) -> Result<BigDecimal>,
) -> Result<f64> {
    let mut total = decimal(first)?;
    for operand in rest {
        total = operator(total, decimal(operand)?)?;
        let (digits, scale) = total.as_bigint_and_scale();
        cx.spend(100 + (digits.bits() + scale.unsigned_abs()) as usize)?;
    }
    // Going through text gives the nearest float, which `to_f64` does not promise.
    let (digits, scale) = total.into_bigint_and_scale();
    format!("{digits}e{}", -scale).parse().map_err(|_| Error::new("the result is not a number"))
}

/// The shortest decimal that reads back as `number`.
fn decimal(AsFloat(number): AsFloat) -> Result<BigDecimal> {
    let mut text = Vec::new();
    push_float_as(&mut text, number, b'e', None);
    BigDecimal::parse_bytes(&text, 10)
        .ok_or_else(|| Error::new(format!("cannot calculate with {}", text.escape_ascii())))
}

fn add(left: BigDecimal, right: BigDecimal) -> Result<BigDecimal> {
    Ok(left + right)
}

fn divide(dividend: BigDecimal, divisor: BigDecimal) -> Result<BigDecimal> {
    if divisor.is_zero() {
        return Err(Error::new("division by zero"));
    }
    // One digit more than is kept, cut off exactly, decides how to round.
    let places = QUOTIENT_PLACES + 1;
    let (divisor, scale) = divisor.into_bigint_and_scale();
    let (dividend, _) = dividend.with_scale(scale + places).into_bigint_and_scale();
    let quotient = BigDecimal::new(dividend / divisor, places);
    Ok(quotient.with_scale_round(QUOTIENT_PLACES, RoundingMode::HalfUp))
}

/// Infinity beats NaN, and NaN beats any number.
fn largest(AsFloat(first): AsFloat, rest: Vec<AsFloat>) -> f64 {
    let rank = |number: f64| (number == f64::INFINITY, number.is_nan());
    rest.into_iter().fold(first, |best, AsFloat(next)| {
        std::cmp::max_by(best, next, |a, b| rank(*a).cmp(&rank(*b)).then(a.total_cmp(b)))
    })
}

fn smallest(AsFloat(first): AsFloat, rest: Vec<AsFloat>) -> f64 {
    -largest(AsFloat(-first), rest.into_iter().map(|AsFloat(next)| AsFloat(-next)).collect())
}

/// Rounds up from a fraction of `threshold`, or a half. A negative number always rounds down.
fn round(AsFloat(number): AsFloat, Int(places): Int, threshold: Vec<f64>) -> f64 {
    let places = places.clamp(-400, 400) as i32;
    // In two factors, so that the smallest powers of ten do not underflow on the way.
    let scale = 5_f64.powi(places) * 2_f64.powi(places);
    let scaled = number * scale;
    let rounds_up = scaled.fract() >= threshold.first().copied().unwrap_or(0.5);
    (if rounds_up { scaled.ceil() } else { scaled.floor() }) / scale
}
