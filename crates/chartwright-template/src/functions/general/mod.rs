//! Functions on strings, lists, maps and numbers.

mod base_encodings;
mod conversion;
mod decimals;
mod defaults;
mod dicts;
mod equality;
mod integers;
mod letter_case;
mod lists;
mod merging;
mod paths;
mod printing;
mod reflection;
mod sequences;
mod splitting;
mod strings;
#[cfg(test)]
mod tests;
mod word_case;
mod wrapping;

use crate::Function;

pub(super) static FAMILIES: &[&[Function]] = &[
    base_encodings::FUNCTIONS,
    conversion::FUNCTIONS,
    decimals::FUNCTIONS,
    defaults::FUNCTIONS,
    dicts::FUNCTIONS,
    equality::FUNCTIONS,
    integers::FUNCTIONS,
    letter_case::FUNCTIONS,
    lists::FUNCTIONS,
    merging::FUNCTIONS,
    paths::FUNCTIONS,
    printing::FUNCTIONS,
    reflection::FUNCTIONS,
    sequences::FUNCTIONS,
    splitting::FUNCTIONS,
    strings::FUNCTIONS,
    word_case::FUNCTIONS,
    wrapping::FUNCTIONS,
];
