//! What a scalar's text means.

use std::borrow::Cow;

use crate::timestamp::is_timestamp;
use crate::{Dialect, float};

/// What `!!` stands for.
pub(crate) const CORE_TAGS: &str = "tag:yaml.org,2002:";

/// The value of a scalar. Dates stay text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'d> {
    /// `null`, `~` or nothing.
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// An integer above `i64::MAX`.
    Uint(u64),
    /// A number with a point or an exponent, or too large for an integer.
    Float(f64),
    /// Text.
    String(&'d str),
}

impl<'d> Scalar<'d> {
    /// What `text` means when written without quotes or tag.
    #[inline]
    pub fn resolve(text: &'d str, dialect: Dialect) -> Self {
        let special = match text.as_bytes().first() {
            None => Some(Self::Null),
            Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text, dialect),
            Some(_) if text.len() <= 5 => word(text, dialect),
            Some(_) => None,
        };
        special.unwrap_or(Self::String(text))
    }

    /// What `text` means under `tag`, unless the two contradict each other.
    pub(crate) fn tagged(text: &'d str, tag: &str, dialect: Dialect) -> Option<Self> {
        let value = Self::resolve(text, dialect);
        match (tag.strip_prefix(CORE_TAGS), value) {
            (Some("float"), Self::Int(whole)) => Some(Self::Float(whole as f64)),
            (Some("timestamp"), _) => is_timestamp(text).then_some(value),
            (Some(name @ ("null" | "bool" | "int" | "float")), _) => {
                (name == value.tag_name()).then_some(value)
            }
            _ => Some(Self::String(text)),
        }
    }

    pub(crate) fn tag_name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Uint(_) => "int",
            Self::Float(_) => "float",
            Self::String(_) => "str",
        }
    }

    /// The value, if it is any number.
    pub fn as_f64(self) -> Option<f64> {
        match self {
            Self::Int(value) => Some(value as f64),
            Self::Uint(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The text that Helm makes of anything but null where it needs text, as in a key.
    ///
    /// Floats pass through 32 bits, so `1.10` is `1.1`.
    pub fn to_text(self) -> Option<Cow<'d, str>> {
        Some(match self {
            Self::Null => return None,
            Self::String(text) => text.into(),
            Self::Bool(value) => if value { "true" } else { "false" }.into(),
            Self::Int(value) => value.to_string().into(),
            Self::Uint(value) => value.to_string().into(),
            Self::Float(value) => float::to_yaml(value as f32).into(),
        })
    }
}

fn word(text: &str, dialect: Dialect) -> Option<Scalar<'static>> {
    match text {
        "~" | "null" | "Null" | "NULL" => Some(Scalar::Null),
        "true" | "True" | "TRUE" => Some(Scalar::Bool(true)),
        "false" | "False" | "FALSE" => Some(Scalar::Bool(false)),
        _ if dialect == Dialect::V3 => None,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(Scalar::Bool(true)),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(Scalar::Bool(false)),
        _ => None,
    }
}

fn number(text: &str, dialect: Dialect) -> Option<Scalar<'static>> {
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" if text.starts_with('-') => {
            return Some(Scalar::Float(f64::NEG_INFINITY));
        }
        ".inf" | ".Inf" | ".INF" => return Some(Scalar::Float(f64::INFINITY)),
        ".nan" | ".NaN" | ".NAN" if text.starts_with('.') => return Some(Scalar::Float(f64::NAN)),
        _ => {}
    }
    if !text.contains('_') {
        return integer(text, dialect).or_else(|| decimal(text));
    }
    // Underscores may stand anywhere, except that a number led by its point needs them between digits.
    if text.starts_with('.') && !underscores_separate_digits(text) {
        return None;
    }
    let text = text.replace('_', "");
    integer(&text, dialect).or_else(|| decimal(&text))
}

fn underscores_separate_digits(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
}

fn integer(text: &str, dialect: Dialect) -> Option<Scalar<'static>> {
    let (mut sign, unsigned) = split_sign(text);
    let (radix, mut digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    // go-yaml also lets the sign follow these prefixes: `0b-11` is -3.
    if text.starts_with("0b") || (dialect == Dialect::V3 && text.starts_with("0o")) {
        (sign, digits) = split_sign(digits);
    }
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    match (sign, i64::try_from(magnitude)) {
        ("-", _) => 0_i64.checked_sub_unsigned(magnitude).map(Scalar::Int),
        (_, Ok(value)) => Some(Scalar::Int(value)),
        ("", Err(_)) => Some(Scalar::Uint(magnitude)),
        _ => None,
    }
}

fn split_sign(text: &str) -> (&str, &str) {
    text.split_at(usize::from(text.starts_with(['+', '-'])))
}

fn decimal(text: &str) -> Option<Scalar<'static>> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).map(Scalar::Float)
}
