//! Floats as Go writes them.

use std::fmt::{Display, LowerExp};

/// The integer that `value` equals, if there is one that fits.
pub(crate) fn whole(value: f64) -> Option<i64> {
    const LIMIT: f64 = 9_223_372_036_854_775_808.0;
    (value.fract() == 0.0 && (-LIMIT..LIMIT).contains(&value)).then_some(value as i64)
}

/// The shortest form of a float: with an exponent below 0.0001 and from a million upward.
pub(crate) fn to_yaml(value: impl Display + LowerExp) -> String {
    let scientific = format!("{value:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific
            .to_lowercase()
            .replace("inf", ".inf")
            .replace("nan", ".nan");
    };
    match exponent.parse::<i32>() {
        Ok(exponent @ (..-4 | 6..)) => format!("{digits}e{exponent:+03}"),
        _ => value.to_string(),
    }
}
