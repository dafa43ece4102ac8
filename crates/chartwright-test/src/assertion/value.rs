//! Tests of one value.

use std::cmp::Ordering;

use chartwright::internal::TreeInternals;
use chartwright_template::regex::Regex;
use chartwright_yaml::{Tree, TreeData, TreeMap};

use crate::mismatch::Mismatch;
use crate::yaml::{self, show};

pub(crate) enum ValueTest {
    Exists,
    Identical(Tree),
    /// Text is also compared in its normalised form.
    Equal(Tree),
    Matches(Regex),
    Empty,
    Contains {
        content: Tree,
        count: Option<usize>,
        /// Whether a map need only be a subset of an item.
        any: bool,
    },
    Subset(Tree),
    Length(usize),
    AtLeast(Tree),
    AtMost(Tree),
    Type(String),
}

impl ValueTest {
    pub fn check(&self, actual: &Tree, negated: bool) -> Option<Mismatch> {
        let mismatch = match self.holds_in_either_form(actual) {
            Ok(holds) if holds != negated => return None,
            Ok(_) => self.expectation(negated),
            Err(kind) => Mismatch::new(format!("Expected {kind}, not {}", go_type(actual))),
        };
        Some(match self {
            Self::Type(_) => mismatch.actual(go_type(actual)),
            Self::Length(_) => mismatch.actual(length(actual)),
            _ => mismatch.actual(show(actual)),
        })
    }

    pub fn expected_value(&self) -> Option<&Tree> {
        match self {
            Self::Identical(value) | Self::Equal(value) => Some(value),
            _ => None,
        }
    }

    /// Whether the test is true of empty values only, so that its negation says that something is there.
    pub fn is_about_emptiness(&self) -> bool {
        match self {
            Self::Empty => true,
            Self::Equal(value) => {
                is_empty(value) && value.as_f64().is_none() && value.as_bool().is_none()
            }
            _ => false,
        }
    }

    /// A rendered `1.0` counts as written, and as the `1` that helm-unittest makes of it.
    fn holds_in_either_form(&self, actual: &Tree) -> Result<bool, &'static str> {
        let as_written = self.holds(actual);
        if as_written == Ok(true) || matches!(self, Self::Identical(_)) {
            return as_written;
        }
        self.holds(&yaml::with_whole_floats_as_integers(actual.clone())).or(as_written)
    }

    /// The error is the type that was needed. It fails the test even if that is negated.
    fn holds(&self, actual: &Tree) -> Result<bool, &'static str> {
        Ok(match self {
            Self::Exists => true,
            Self::Identical(expected) => actual == expected,
            Self::Equal(expected) => {
                let is_once_normalised = |text| yaml::string(normalised(text)) == *expected;
                actual == expected || actual.as_bytes().is_some_and(is_once_normalised)
            }
            Self::Matches(pattern) => pattern.is_match(actual.as_bytes().ok_or("a string")?),
            Self::Empty => is_empty(actual),
            Self::Contains { content, count, any } => {
                let items = actual.as_list().ok_or("a list")?.iter();
                let found = items.filter(|item| is_item(content, item, *any)).count();
                found > 0 && count.is_none_or(|count| count == found)
            }
            Self::Subset(content) => match (content.as_map(), actual.as_map()) {
                (Some(content), Some(actual)) => is_subset(content, actual),
                _ => return Err("a map"),
            },
            Self::Length(count) => length(actual) == *count,
            Self::AtLeast(bound) => order(actual, bound)?.is_some_and(Ordering::is_ge),
            Self::AtMost(bound) => order(actual, bound)?.is_some_and(Ordering::is_le),
            Self::Type(name) => go_type(actual) == name,
        })
    }

    fn expectation(&self, negated: bool) -> Mismatch {
        let expected = |relation: &str, value: String| Mismatch::expected(relation, value, negated);
        match self {
            Self::Exists => Mismatch::expecting("to exist", negated),
            Self::Empty => Mismatch::expecting("to be null or empty", negated),
            Self::Identical(value) | Self::Equal(value) => {
                expected("to equal", show(value)).with_diff(!negated)
            }
            Self::Matches(pattern) => expected("to match", pattern.as_str().to_owned()),
            Self::Contains { content, count, .. } => {
                let times = count.map_or_else(String::new, |count| format!(" {count} times"));
                let item = TreeData::List(vec![content.clone()]).into();
                expected(&format!("to contain{times}"), show(&item))
            }
            Self::Subset(content) => expected("to contain", show(content)),
            Self::Length(count) => expected("to have the length", count.to_string()),
            Self::AtLeast(bound) => expected("to be greater than or equal to", show(bound)),
            Self::AtMost(bound) => expected("to be less than or equal to", show(bound)),
            Self::Type(name) => expected("to be of type", name.clone()),
        }
    }
}

/// Text without the blank lines at its start and the spaces at the ends of its lines.
pub(super) fn normalised(text: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let Some(content) = line.strip_suffix(b"\n") else {
            result.extend_from_slice(line);
            break;
        };
        let end = content.iter().rposition(|&byte| byte != b' ');
        result.extend_from_slice(&content[..end.map_or(0, |last| last + 1)]);
        if !result.is_empty() {
            result.push(b'\n');
        }
    }
    result
}

fn is_empty(value: &Tree) -> bool {
    match &value.data {
        TreeData::Null => true,
        TreeData::Bool(value) => !value,
        TreeData::Int(number) => *number == 0,
        TreeData::Float(number) => *number == 0.0,
        TreeData::String(text) => text.is_empty(),
        TreeData::List(items) => items.is_empty(),
        TreeData::Map(entries) => entries.is_empty(),
    }
}

fn is_item(content: &Tree, item: &Tree, any: bool) -> bool {
    match (content.as_map(), item.as_map()) {
        (Some(content), Some(item)) if any => is_subset(content, item),
        _ => content == item,
    }
}

/// Only the top level is a subset, and a null stands for a missing key too.
fn is_subset(part: &TreeMap, whole: &TreeMap) -> bool {
    part.iter().all(|(key, value)| match whole.get(key) {
        Some(found) => found == value,
        None => value.is_null(),
    })
}

fn length(value: &Tree) -> usize {
    value.as_list().map_or(0, <[Tree]>::len)
}

fn order(actual: &Tree, bound: &Tree) -> Result<Option<Ordering>, &'static str> {
    match (&actual.data, &bound.data) {
        (TreeData::Int(actual), TreeData::Int(bound)) => Ok(actual.partial_cmp(bound)),
        (TreeData::Float(actual), TreeData::Float(bound)) => Ok(actual.partial_cmp(bound)),
        (TreeData::String(actual), TreeData::String(bound)) => Ok(actual.partial_cmp(bound)),
        _ => Err(go_type(bound)),
    }
}

fn go_type(value: &Tree) -> &'static str {
    match value.data {
        TreeData::Null => "<nil>",
        TreeData::Bool(_) => "bool",
        TreeData::Int(_) => "int",
        TreeData::Float(_) => "float64",
        TreeData::String(_) => "string",
        TreeData::List(_) => "[]interface {}",
        TreeData::Map(_) => "map[string]interface {}",
    }
}
