//! The keywords for text and numbers, and when two values are equal.

use std::hash::BuildHasher;

use chartwright_template::format::unicode;
use chartwright_template::{Data, Result, Value};
use chartwright_yaml::internal::TreeInternals;
use foldhash::fast::RandomState;

use super::validate::{Trial, Validator};
use super::violation::quoted;
use crate::Tree;
use crate::internal::TreeData;

impl<'a, 's> Validator<'a, 's> {
    pub fn check_text(&mut self, trial: &mut Trial<'a, 's>, text: &'a [u8]) -> Result<()> {
        self.cx.spend_bytes(text.len())?;
        self.check_size(trial, ["minLength", "maxLength"], || unicode::chars(text).count())?;
        if let Some(rule) = trial.schema.get("pattern")
            && let Some(pattern) = rule.as_str()
            && !self.matches(pattern, text)?
        {
            self.report(trial, rule, format!("does not match pattern {}", quoted(pattern)))?
                .subject = Some(text);
        }
        Ok(())
    }

    pub fn matches(&self, pattern: &str, text: &[u8]) -> Result<bool> {
        self.cx.spend_bytes(pattern.len())?;
        self.library.patterns[pattern].is_match_within(self.cx, text)
    }

    pub fn check_number(&mut self, trial: &mut Trial<'a, 's>) -> Result<()> {
        let (Some(got), Some(keywords)) = (number(trial.value), trial.schema.as_map()) else {
            return Ok(());
        };
        let is_set = |flag| keywords.get(flag).and_then(Tree::as_bool) == Some(true);
        for (keyword, rule) in keywords {
            let Some(want) = rule.as_f64() else { continue };
            let keyword = match keyword.as_str() {
                "minimum" if is_set("exclusiveMinimum") => "exclusiveMinimum",
                "maximum" if is_set("exclusiveMaximum") => "exclusiveMaximum",
                keyword => keyword,
            };
            let holds = match keyword {
                "minimum" => got >= want,
                "maximum" => got <= want,
                "exclusiveMinimum" => got > want,
                "exclusiveMaximum" => got < want,
                "multipleOf" => is_multiple(got, want),
                _ => true,
            };
            if !holds {
                self.report(trial, rule, format!("{keyword}: got {got}, want {want}"))?
                    .words_for_secret = Some(format!("{keyword}: want {want}"));
            }
        }
        Ok(())
    }

    /// Holds a count against the keywords for its least and its greatest value.
    pub fn check_size(
        &mut self,
        trial: &mut Trial<'a, 's>,
        keywords: [&str; 2],
        size: impl Fn() -> usize,
    ) -> Result<()> {
        for (keyword, holds) in keywords.into_iter().zip([f64::ge, f64::le]) {
            if let Some(rule) = trial.keyword(keyword)
                && let Some(want) = rule.as_f64()
                && !holds(&(size() as f64), &want)
            {
                self.report(trial, rule, format!("{keyword}: got {}, want {want}", size()))?;
            }
        }
        Ok(())
    }
}

pub(super) fn number(value: Value<'_>) -> Option<f64> {
    match value.data {
        Data::Int(number, _) => Some(number as f64),
        Data::Float(number) => Some(number),
        _ => None,
    }
}

/// Divides the numbers as they are written, so that 0.3 is a multiple of 0.1.
fn is_multiple(number: f64, divisor: f64) -> bool {
    let ((digits, exponent), (mut divisor_digits, divisor_exponent)) =
        (decimal(number), decimal(divisor));
    for _ in exponent..divisor_exponent {
        divisor_digits = divisor_digits.saturating_mul(10);
    }
    let shift = |remainder: u128, _| remainder * 10 % divisor_digits;
    divisor_digits != 0 && (divisor_exponent..exponent).fold(digits % divisor_digits, shift) == 0
}

/// The shortest digits of a number's magnitude, and the power of ten that they are multiplied by.
fn decimal(number: f64) -> (u128, i32) {
    let text = format!("{:e}", number.abs()).replace('.', "");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    (digits.parse().unwrap_or(0), exponent.parse().unwrap_or(0) - (digits.len() as i32 - 1))
}

pub(super) fn is_among(value: &Tree, choices: &[Tree]) -> bool {
    choices.iter().any(|choice| are_equal(value, choice))
}

/// The positions of the first two items that are equal.
pub(super) fn first_repeat(items: &[Tree]) -> Option<(usize, usize)> {
    let hasher = RandomState::default();
    let mut seen = foldhash::HashMap::default();
    items.iter().enumerate().find_map(|(position, item)| {
        let earlier = seen.insert(hash(item, &hasher), position)?;
        are_equal(&items[earlier], item).then_some((earlier, position))
    })
}

/// Unlike `==`, this takes the integer 1 and the float 1 for the same.
fn are_equal(one: &Tree, other: &Tree) -> bool {
    match (&one.data, &other.data) {
        (TreeData::List(one), TreeData::List(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|(one, other)| are_equal(one, other))
        }
        (TreeData::Map(one), TreeData::Map(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|it| are_equal(one, it)))
        }
        (TreeData::Int(whole), TreeData::Float(float))
        | (TreeData::Float(float), TreeData::Int(whole)) => *whole as f64 == *float,
        (one, other) => one == other,
    }
}

fn hash(tree: &Tree, hasher: &RandomState) -> u64 {
    match &tree.data {
        TreeData::List(items) => {
            items.iter().fold(0, |before, item| hasher.hash_one((before, hash(item, hasher))))
        }
        TreeData::Map(map) => map
            .iter()
            .fold(1, |others, (key, value)| others ^ hasher.hash_one((key, hash(value, hasher)))),
        _ => hasher.hash_one((
            tree.as_bool(),
            tree.as_bytes(),
            tree.as_f64().map(|it| (it + 0.0).to_bits()),
        )),
    }
}
