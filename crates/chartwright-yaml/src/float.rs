//! Floats as Go writes them.

use std::fmt::{Display, LowerExp};
use std::str::FromStr;

/// The integer that `value` equals, if there is one that fits.
pub(crate) fn whole(value: f64) -> Option<i64> {
    const LIMIT: f64 = 9_223_372_036_854_775_808.0;
    (value.fract() == 0.0 && (-LIMIT..LIMIT).contains(&value)).then_some(value as i64)
}

/// The shortest form of a float: with an exponent below 0.0001 and from a million upward.
pub(crate) fn to_yaml<F: Display + LowerExp + FromStr + PartialEq>(value: F) -> String {
    let shortest = format!("{value:e}");
    let Some((digits, exponent)) = shortest.split_once('e') else {
        return shortest.to_lowercase().replace("inf", ".inf").replace("nan", ".nan");
    };
    // Of two forms that are equally short and near, Go takes the even one, as a fixed precision does.
    let unless_tied = |shortest: String, to_precision: &dyn Fn(usize) -> String| {
        let decimals = shortest
            .split_once('.')
            .map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
        let even = to_precision(decimals);
        if even.parse().is_ok_and(|parsed: F| parsed == value) { even } else { shortest }
    };
    match exponent.parse::<i32>() {
        Ok(exponent @ (..-4 | 6..)) => {
            let scientific =
                unless_tied(shortest.clone(), &|decimals| format!("{value:.decimals$e}"));
            format!("{}e{exponent:+03}", &scientific[..digits.len()])
        }
        _ => unless_tied(value.to_string(), &|decimals| format!("{value:.decimals$}")),
    }
}
