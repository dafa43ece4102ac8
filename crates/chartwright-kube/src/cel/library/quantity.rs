//! Kubernetes' library of quantities.

use std::rc::Rc;

use super::{Answer, compared, parsed};
use crate::cel::CelValue::{self, Bool, Double, Int, Text};
use crate::cel::error::EvalError;
use crate::quantity::Quantity;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    pub quantity: Quantity,
    /// The server holds it as a whole number times this power of ten. Below zero it is no integer,
    /// whatever it comes to, as with `1000m` and `1.5Gi`.
    exponent: i32,
}

const FINEST: i32 = -9;

impl Amount {
    fn parse(text: &str) -> Option<Amount> {
        let quantity = Quantity::parse(text).filter(|_| !text.contains(' '))?;
        let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = whole.trim_start_matches(['+', '-', '0']).len().max(1) + fraction.len();
        let exponent = match "KMGTPE".find(suffix.get(..1).unwrap_or("-")) {
            Some(step) if suffix.ends_with('i') => {
                (fraction.is_empty() && digits + 3 * step <= 11).then_some(0)
            }
            _ => {
                let unit = Quantity::parse(&format!("1{suffix}"))?.approximately();
                (digits <= 18).then(|| unit.log10().round() as i32 - fraction.len() as i32)
            }
        };
        Some(Amount { quantity, exponent: exponent.unwrap_or(FINEST).max(FINEST) })
    }

    fn integer(self) -> Option<i64> {
        self.quantity.units().filter(|_| self.exponent >= 0)
    }

    /// The product rounds as on the server, where `700m` is a little more than 0.7.
    fn approximately(self) -> f64 {
        let power = 1.0 / 10_f64.powi(-self.exponent.min(0));
        (self.quantity.approximately() / power).round() * power
    }

    fn value(self) -> CelValue {
        CelValue::Quantity(Rc::new(self))
    }
}

pub(super) fn call(function: &str, arguments: &[CelValue]) -> Answer {
    let (amount, other) = match (function, arguments) {
        ("quantity", [Text(text)]) => {
            return parsed(Amount::parse(text).map(Amount::value), "a quantity");
        }
        ("isQuantity", [Text(text)]) => return Some(Ok(Bool(Amount::parse(text).is_some()))),
        (_, [CelValue::Quantity(amount)]) => (**amount, None),
        (_, [CelValue::Quantity(amount), CelValue::Quantity(other)]) => (**amount, Some(**other)),
        ("add" | "sub", [CelValue::Quantity(amount), Int(units)]) => {
            (**amount, Some(Amount { quantity: Quantity::whole(*units), exponent: 0 }))
        }
        _ => return None,
    };
    Some(Ok(match (function, other) {
        ("sign", None) => Int(amount.quantity.cmp(&Quantity::ZERO) as i64),
        ("isInteger", None) => Bool(amount.integer().is_some()),
        ("asInteger", None) => {
            let error = || EvalError::new("a quantity is not written as a whole number");
            return Some(amount.integer().map(Int).ok_or_else(error));
        }
        ("asApproximateFloat", None) => Double(amount.approximately()),
        ("add" | "sub", Some(other)) => {
            let term = if function == "add" { other.quantity } else { -other.quantity };
            let exponent = amount.exponent.min(other.exponent);
            Amount { quantity: amount.quantity + term, exponent }.value()
        }
        (_, other) => compared(function, amount.quantity.cmp(&other?.quantity))?,
    }))
}
