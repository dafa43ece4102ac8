//! Kubernetes' library of semantic versions.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Answer, compared, parsed};
use crate::cel::CelValue::{self, Bool, Int, Text};

/// Build metadata does not count, and is not kept.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Semver {
    numbers: [u64; 3],
    /// A number comes before any word.
    prerelease: Vec<Result<u64, String>>,
}

impl Semver {
    fn parse(text: &str) -> Option<Semver> {
        let is_word = |it: &str| {
            !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
        };
        let number =
            |digits: &str| digits.parse::<u64>().ok().filter(|it| it.to_string() == digits);
        let identifier = |it: &str| match it.bytes().all(|it| it.is_ascii_digit()) {
            true => number(it).map(Ok),
            false => is_word(it).then(|| Err(it.to_owned())),
        };
        let (version, build) = text.split_once('+').unwrap_or((text, "0"));
        let (numbers, prerelease) = match version.split_once('-') {
            Some((numbers, rest)) => (numbers, rest.split('.').map(identifier).collect()),
            None => (version, Some(Vec::new())),
        };
        let numbers = numbers.split('.').map(number).collect::<Option<Vec<_>>>()?;
        let version = Semver { numbers: numbers.try_into().ok()?, prerelease: prerelease? };
        build.split('.').all(is_word).then_some(version)
    }

    /// Takes a `v`, leading zeros, and fewer than three numbers.
    fn parse_loosely(text: &str) -> Option<Semver> {
        let mut parts = Vec::new();
        for part in text.strip_prefix('v').unwrap_or(text).splitn(3, '.') {
            let bare = part.trim_start_matches('0');
            let needs_zero = bare != part && !bare.starts_with(|it: char| it.is_ascii_digit());
            parts.push(if needs_zero { format!("0{bare}") } else { bare.to_owned() });
        }
        parts.resize(3, "0".to_owned());
        let is_short = text.matches('.').count() < 2;
        Semver::parse(&parts.join(".")).filter(|_| !(is_short && text.contains(['+', '-'])))
    }

    fn order(&self, other: &Semver) -> Ordering {
        let [this, other] =
            [self, other].map(|it| (it.numbers, it.prerelease.is_empty(), &it.prerelease));
        this.cmp(&other)
    }

    pub(in crate::cel) fn size(&self) -> usize {
        self.prerelease.iter().map(|it| 1 + it.as_ref().err().map_or(0, |it| it.len() / 16)).sum()
    }
}

pub(super) fn call(function: &str, arguments: &[CelValue]) -> Answer {
    Some(Ok(match (function, arguments) {
        ("semver" | "isSemver", [Text(text), options @ ..]) => {
            let version = match options {
                [] | [Bool(false)] => Semver::parse(text),
                [Bool(true)] => Semver::parse_loosely(text),
                _ => return None,
            };
            if function == "semver" {
                return parsed(
                    version.map(|it| CelValue::Semver(Rc::new(it))),
                    "a semantic version",
                );
            }
            Bool(version.is_some())
        }
        (_, [CelValue::Semver(version)]) => {
            let part = ["major", "minor", "patch"].iter().position(|it| *it == function)?;
            Int(version.numbers[part] as i64)
        }
        (_, [CelValue::Semver(left), CelValue::Semver(right)]) => {
            compared(function, left.order(right))?
        }
        _ => return None,
    }))
}
