//! A semantic version: its spellings and its order.

use std::cmp::Ordering;
use std::fmt;

use super::SemverError;

/// A semantic version.
///
/// Comparison and equality ignore build metadata. It prints in full form: `v1.2` as `1.2.0`.
#[derive(Clone, Debug, Default)]
pub struct Version {
    pub(super) numbers: [u64; 3],
    pub(super) prerelease: String,
    pub(super) metadata: String,
}

impl Version {
    /// The release `major.minor.patch`.
    pub fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self { numbers: [major, minor, patch], ..Self::default() }
    }

    /// Reads a version loosely: a leading `v`, missing numbers and leading zeros are allowed.
    pub fn parse(text: &str) -> Result<Self, SemverError> {
        Self::read(text.strip_prefix('v').unwrap_or(text))
            .map_err(|reason| SemverError::version(text, reason))
    }

    /// Reads a version exactly as Semantic Versioning 2.0.0 spells it.
    pub fn parse_strict(text: &str) -> Result<Self, SemverError> {
        let version = Self::parse(text)?;
        if version.to_string() != text {
            let reason = format!("the strict form is {version}");
            return Err(SemverError::version(text, &reason));
        }
        Ok(version)
    }

    /// The first number.
    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    /// The second number.
    pub fn minor(&self) -> u64 {
        self.numbers[1]
    }

    /// The third number.
    pub fn patch(&self) -> u64 {
        self.numbers[2]
    }

    /// What follows the `-`, or nothing.
    pub fn prerelease(&self) -> &str {
        &self.prerelease
    }

    /// What follows the `+`, or nothing.
    pub fn metadata(&self) -> &str {
        &self.metadata
    }

    pub(super) fn read(text: &str) -> Result<Self, &'static str> {
        let (numbers, labels) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
        let mut version = Self::default();
        for (index, digits) in numbers.split('.').enumerate() {
            let slot = version.numbers.get_mut(index);
            *slot.ok_or("it has more than three numbers")? =
                digits.parse().or(Err("expected numbers such as 1.2.3"))?;
        }
        let (prerelease, metadata) = labels.split_at(labels.find('+').unwrap_or(labels.len()));
        if let Some(label) = prerelease.strip_prefix('-') {
            check_prerelease(label)?;
            version.prerelease = label.to_owned();
        }
        if let Some(label) = metadata.strip_prefix('+') {
            check_label(label)?;
            version.metadata = label.to_owned();
        }
        Ok(version)
    }

    /// Orders two versions by their prereleases alone. A release follows its prereleases.
    pub(super) fn compare_prereleases(&self, other: &Self) -> Ordering {
        let is_release = |version: &Self| version.prerelease.is_empty();
        is_release(self)
            .cmp(&is_release(other))
            .then_with(|| self.identifiers().cmp(other.identifiers()))
    }

    /// `Ok` sorts before `Err`, as numeric identifiers sort before words.
    fn identifiers(&self) -> impl Iterator<Item = Result<u64, &str>> {
        let words = self.prerelease.split('.');
        words.map(|word| word.parse().or(Err(word)))
    }
}

pub(super) fn is_label_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-'
}

pub(super) fn check_label(label: &str) -> Result<(), &'static str> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(is_label_byte);
    if label.split('.').all(is_word) {
        Ok(())
    } else {
        Err("a suffix is made of letters, digits and hyphens, with single dots between them")
    }
}

pub(super) fn check_prerelease(label: &str) -> Result<(), &'static str> {
    let is_padded = |word: &str| {
        word.len() > 1 && word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    if label.split('.').any(is_padded) {
        return Err("a prerelease number starts with 0");
    }
    check_label(label)
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(f, "{major}.{minor}.{patch}")?;
        for (sign, label) in [('-', &self.prerelease), ('+', &self.metadata)] {
            if !label.is_empty() {
                write!(f, "{sign}{label}")?;
            }
        }
        Ok(())
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_numbers = self.numbers.cmp(&other.numbers);
        by_numbers.then_with(|| self.compare_prereleases(other))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}
