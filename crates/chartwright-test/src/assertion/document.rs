//! Checks of one document.

use base64::prelude::{BASE64_STANDARD, Engine};
use chartwright::internal::TreeInternals;
use chartwright_yaml::{Kind, Node, Tree};

use super::value::ValueTest;
use crate::mismatch::Mismatch;
use crate::path::{Found, JsonPath};
use crate::yaml;

pub(crate) enum DocumentCheck {
    /// Every result of a path passes a test.
    Value { path: JsonPath, decode_base64: bool, test: ValueTest },
    /// Several paths lead to lists of one length.
    SameLength { paths: Vec<JsonPath>, count: Option<usize> },
}

impl DocumentCheck {
    /// Whether a path without a result satisfies the check.
    pub fn holds_if_missing(&self, negated: bool) -> bool {
        match self {
            Self::Value { test, .. } => negated && !test.is_about_emptiness(),
            Self::SameLength { .. } => negated,
        }
    }

    pub fn check(&self, root: Node<'_>, negated: bool) -> Vec<Mismatch> {
        match self {
            Self::Value { path, decode_base64, test } => {
                each_result(path, root, self.holds_if_missing(negated), |found| {
                    let Some(actual) = value(found.value, *decode_base64) else {
                        return Some(
                            Mismatch::new("Expected base64")
                                .actual(found.value.text()?)
                                .showing(found.value),
                        );
                    };
                    let mut mismatch = test.check(&actual, negated)?;
                    if !matches!(test, ValueTest::Type(_) | ValueTest::Length(_)) {
                        mismatch = mismatch.showing(found.value);
                    }
                    Some(mismatch.at_offset(test.part_at_fault(found).offset()))
                })
            }
            Self::SameLength { paths, count } => same_length(paths, *count, root, negated),
        }
    }
}

impl ValueTest {
    /// The part of a failing value to blame: for a comparison, the first that differs.
    fn part_at_fault<'d>(&self, found: Found<'d>) -> Found<'d> {
        match self {
            Self::Identical(expected) | Self::Equal(expected) => first_difference(found, expected),
            Self::Subset(content) => {
                let differs = |(key, expected): (&String, &Tree)| {
                    differing(Found::keyed(found.value.entry(key)?), Some(expected))
                };
                let mut entries = content.as_map().into_iter().flatten();
                entries.find_map(differs).unwrap_or(found)
            }
            _ => found,
        }
    }
}

pub(super) fn first_difference<'d>(found: Found<'d>, expected: &Tree) -> Found<'d> {
    let node = found.value;
    let in_entries = || {
        node.entries().find_map(|entry| differing(Found::keyed(entry), expected.get(&entry.name())))
    };
    let in_items = || {
        let expected = expected.as_list()?;
        let mut items = node.items().enumerate();
        items.find_map(|(index, item)| differing(Found::unkeyed(item), expected.get(index)))
    };
    in_entries().or_else(in_items).unwrap_or(found)
}

fn differing<'d>(found: Found<'d>, expected: Option<&Tree>) -> Option<Found<'d>> {
    match expected {
        Some(expected) if *expected == yaml::typed(found.value) => None,
        Some(expected) => Some(first_difference(found, expected)),
        None => Some(found),
    }
}

/// What tests see of a node, or `None` if it should be base64 and is not.
fn value(node: Node<'_>, decode_base64: bool) -> Option<Tree> {
    match node.as_str() {
        Some(text) if decode_base64 => {
            let decoded = BASE64_STANDARD.decode(text.replace(['\r', '\n'], ""));
            decoded.ok().map(yaml::string)
        }
        _ => Some(yaml::typed(node)),
    }
}

/// Checks every result of `path`. A path without any fails, unless `may_be_missing`.
pub(super) fn each_result<'d>(
    path: &JsonPath,
    root: Node<'d>,
    may_be_missing: bool,
    check: impl FnMut(Found<'d>) -> Option<Mismatch>,
) -> Vec<Mismatch> {
    let mismatches = match path.find(root) {
        Ok(results) if results.is_empty() && !may_be_missing => vec![missing(path, root)],
        Ok(results) => results.into_iter().filter_map(check).collect(),
        Err(why) => vec![Mismatch::new(why)],
    };
    let at_path = |mismatch: Mismatch| mismatch.at_path(path);
    mismatches.into_iter().map(at_path).collect()
}

fn missing(path: &JsonPath, root: Node<'_>) -> Mismatch {
    let nearest = path.nearest(root);
    let subject = match nearest.key.and_then(Node::text) {
        Some(key) => format!("`{key}`"),
        None if nearest.value.span() == root.span() => "the document".to_owned(),
        None => "the item".to_owned(),
    };
    let keys: Vec<_> = nearest.value.entries().map(|entry| entry.name()).collect();
    let content = match nearest.value.kind() {
        Kind::Map if !keys.is_empty() => format!("has only {}", keys.join(", ")),
        Kind::Map => "is empty".to_owned(),
        Kind::List => format!("is a list of {}", nearest.value.len()),
        Kind::Scalar => format!("is {}", yaml::typed(nearest.value).describe()),
    };
    Mismatch::new("Expected the path to exist")
        .actual(format!("unknown path: {subject} {content}"))
        .at_offset(nearest.offset())
}

fn same_length(
    paths: &[JsonPath],
    count: Option<usize>,
    root: Node<'_>,
    negated: bool,
) -> Vec<Mismatch> {
    let mut lengths = Vec::new();
    let mut listing = String::new();
    for path in paths {
        let before = lengths.len();
        let faults = each_result(path, root, negated, |found| {
            lengths.push(found.value.items().len());
            listing += &format!("{path}: {}\n", found.value.items().len());
            (count.is_none() && found.value.kind() != Kind::List)
                .then(|| Mismatch::new("Expected a list").at_offset(found.offset()))
        });
        if !faults.is_empty() || lengths.len() == before {
            return faults;
        }
    }
    let wanted = count.or(lengths.first().copied());
    if lengths.iter().all(|&length| Some(length) == wanted) != negated {
        return Vec::new();
    }
    let mismatch = match count {
        Some(count) => Mismatch::expected("to have the length", count, negated),
        None => Mismatch::expecting("to have the same length", negated),
    };
    vec![mismatch.actual(listing)]
}

/// The parameters of `containsDocument`, and where a document has each.
pub(super) const IDENTITY_FIELDS: [(&str, &[&str]); 4] = [
    ("kind", &["kind"]),
    ("apiVersion", &["apiVersion"]),
    ("name", &["metadata", "name"]),
    ("namespace", &["metadata", "namespace"]),
];

/// The values wanted for [`IDENTITY_FIELDS`].
pub(super) struct Identity(pub Vec<Option<String>>);

impl Identity {
    pub fn check(
        &self,
        documents: &[(usize, Node<'_>)],
        any: bool,
        negated: bool,
    ) -> Vec<Mismatch> {
        let differs = |(_, root): &&(usize, Node<'_>)| !self.is_that_of(*root);
        let holds = if any {
            !documents.iter().all(|document| differs(&document))
        } else {
            !documents.iter().any(|document| differs(&document))
        };
        if holds != negated {
            return Vec::new();
        }
        let relation = if any { "to contain the document" } else { "every document to be" };
        let actual: Vec<_> = documents.iter().map(|&(_, root)| Self::of(root).line()).collect();
        let at_fault = documents.iter().find(|document| differs(document) != negated);
        let mut mismatch = Mismatch::expected(relation, self.line(), negated);
        mismatch.offset = at_fault.map(|(_, root)| root.offset());
        vec![mismatch.actual(actual.join("\n"))]
    }

    fn of(root: Node<'_>) -> Self {
        let read = |(_, keys): (&str, &[&str])| {
            let node = keys.iter().try_fold(root, |node, key| node.get(key))?;
            node.as_str().map(str::to_owned)
        };
        Self(IDENTITY_FIELDS.map(read).into())
    }

    fn is_that_of(&self, root: Node<'_>) -> bool {
        let mut pairs = self.0.iter().zip(Self::of(root).0);
        pairs.all(|(wanted, actual)| wanted.is_none() || *wanted == actual)
    }

    fn line(&self) -> String {
        let part = |((name, _), value): (&(&str, _), &Option<String>)| {
            Some(format!("{name}: {}", value.as_ref()?))
        };
        let parts: Vec<_> = IDENTITY_FIELDS.iter().zip(&self.0).filter_map(part).collect();
        parts.join(", ")
    }
}
