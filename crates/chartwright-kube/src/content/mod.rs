//! A text's documents as the API server receives them: JSON data, with aliases and merges
//! resolved, in which each node still knows its parent and where it was written.

mod repeats;

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use chartwright_yaml::{self as yaml, Document, Kind, ReadOptions, Scalar};

use self::repeats::Repeat;
pub(crate) use self::repeats::joined_objects;
use crate::field::Field;
use crate::finding::{Finding, Remark, SourceOfFault, Span};
use crate::object::Object;
use crate::reason::Reason;

/// The checks recurse, and this keeps them within a small stack. Real CRDs nest about 40 deep.
const DEEPEST_NESTING: usize = 200;
/// A map with more entries gets an index, so that looking up each of its keys is not quadratic.
const LARGEST_SCANNED_MAP: usize = 64;
/// An estimate from large manifests, to reserve memory by.
const BYTES_PER_NODE: usize = 64;

#[derive(Debug)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    /// Any whole number that fits, `2.0` and `1e+06` too.
    Int(i64),
    Float(f64),
    String(Cow<'a, str>),
    /// The indexes of the children.
    List(Range<usize>),
    Map(Range<usize>),
}

#[derive(Debug)]
pub(crate) struct Node<'a> {
    pub parent: Option<usize>,
    /// Empty for a root and for a list item.
    pub key: Cow<'a, str>,
    pub key_span: Range<usize>,
    pub value: Value<'a>,
    pub span: Range<usize>,
}

/// The documents of one text.
#[derive(Debug)]
pub struct Content<'a> {
    input: usize,
    text: &'a str,
    /// The children of a node are adjacent.
    nodes: Vec<Node<'a>>,
    /// The entries of each large map in the order of their keys, by its first entry.
    sorted: HashMap<usize, Vec<usize>>,
    roots: Vec<usize>,
    repeats: Vec<Repeat>,
}

impl<'a> Content<'a> {
    /// Reads YAML or JSON. `input` numbers the text in the spans of findings.
    pub fn read(input: usize, text: &'a str) -> Result<Content<'a>, yaml::Error> {
        let mut content = Content {
            input,
            text,
            nodes: Vec::with_capacity(text.len() / BYTES_PER_NODE),
            sorted: HashMap::new(),
            roots: Vec::new(),
            repeats: Vec::new(),
        };
        for document in Document::parse_all(text, ReadOptions::new().max_depth(DEEPEST_NESTING))? {
            document.check_json()?;
            if !document.root().is_null() {
                content.add_document(document.root());
            }
        }
        Ok(content)
    }

    /// Every document that is not empty, with each item of a List in the List's place.
    ///
    /// A List that repeats a key may have lost items. It stays whole, so that the repeat is reported.
    pub fn objects(&self) -> Vec<Object<'_>> {
        let mut objects = Vec::new();
        let mut pending: Vec<_> =
            self.roots.iter().rev().map(|&root| Field::new(self, root)).collect();
        while let Some(root) = pending.pop() {
            if is_list(root) && !self.repeats_own_key(root) {
                let items = root.get("items");
                pending.extend(
                    items.items().rev().filter(|item| item.is_present()).map(Field::into_root),
                );
            } else {
                objects.push(Object::new(root));
            }
        }
        objects
    }

    /// The text that was read.
    pub fn text(&self) -> &'a str {
        self.text
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| &*node.key).filter(|key| !key.is_empty())
    }

    pub(crate) fn node(&self, index: usize) -> &Node<'a> {
        &self.nodes[index]
    }

    pub(crate) fn find(&self, mut entries: Range<usize>, key: &str) -> Option<usize> {
        if entries.len() <= LARGEST_SCANNED_MAP {
            return entries.find(|&index| self.nodes[index].key == key);
        }
        let sorted = self.sorted.get(&entries.start)?;
        let position = sorted.binary_search_by_key(&key, |&index| &self.nodes[index].key).ok()?;
        Some(sorted[position])
    }

    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.input, bytes)
    }

    fn add_document(&mut self, root: yaml::Node<'_>) {
        self.roots.push(self.nodes.len());
        let earlier_repeats = self.repeats.len();
        let mut unfilled = VecDeque::new();
        self.push(None, None, root, &mut unfilled);
        while let Some((index, collection)) = unfilled.pop_front() {
            let first = self.nodes.len();
            self.nodes[index].value = if collection.kind() == Kind::List {
                for item in collection.items() {
                    self.push(Some(index), None, item, &mut unfilled);
                }
                Value::List(first..self.nodes.len())
            } else {
                for entry in collection.entries() {
                    self.push(Some(index), Some(entry), entry.value, &mut unfilled);
                }
                if self.nodes.len() - first != collection.len() && !collection.is_alias() {
                    self.note_repeats(index, collection);
                }
                self.index(first..self.nodes.len());
                Value::Map(first..self.nodes.len())
            };
        }
        self.repeats[earlier_repeats..].sort_by_key(|repeat| repeat.again.start);
    }

    fn index(&mut self, entries: Range<usize>) {
        if entries.len() > LARGEST_SCANNED_MAP {
            let mut sorted: Vec<_> = entries.clone().collect();
            sorted.sort_unstable_by_key(|&index| &self.nodes[index].key);
            self.sorted.insert(entries.start, sorted);
        }
    }

    fn push<'d>(
        &mut self,
        parent: Option<usize>,
        entry: Option<yaml::Entry<'d>>,
        node: yaml::Node<'d>,
        unfilled: &mut VecDeque<(usize, yaml::Node<'d>)>,
    ) {
        let value = match node.scalar() {
            None => {
                unfilled.push_back((self.nodes.len(), node));
                Value::Null
            }
            Some(Scalar::Null) => Value::Null,
            Some(Scalar::Bool(value)) => Value::Bool(value),
            Some(Scalar::String(text)) => Value::String(self.borrowed(text, node)),
            Some(number) => match node.as_i64() {
                Some(whole) => Value::Int(whole),
                None => Value::Float(number.as_f64().unwrap_or_default()),
            },
        };
        let first_key = || node.raw_entries().next().filter(|_| !node.is_alias());
        self.nodes.push(Node {
            parent,
            key: entry.map_or(Cow::Borrowed(""), |entry| self.borrowed(&entry.name(), entry.key)),
            key_span: entry.or_else(first_key).map_or(node, |entry| entry.key).span(),
            value,
            span: node.span(),
        });
    }

    /// Most scalars read as they are written, and need no copy.
    fn borrowed(&self, decoded: &str, node: yaml::Node<'_>) -> Cow<'a, str> {
        match self.text.get(node.span()).map(|written| written.trim_matches(['"', '\''])) {
            Some(written) if written == decoded => Cow::Borrowed(written),
            _ => Cow::Owned(decoded.to_owned()),
        }
    }
}

/// Whether an object only holds others, as `kubectl get` prints them.
fn is_list(root: Field<'_>) -> bool {
    let (kind, items) = (root.get("kind").text(), root.get("items"));
    kind == "List" && !items.is_present() || kind.ends_with("List") && items.is_list()
}

/// The finding for a text that [`Content::read`] refuses.
pub(crate) fn unreadable(input: usize, text: &str, error: &yaml::Error) -> Finding {
    let at = |offset: usize| Span::new(input, offset..offset + 1);
    let (before, after) = text.split_at(text.floor_char_boundary(error.offset()));
    let document = [before.rsplit("\n---").next(), after.split("\n---").next()];
    let mut lines = document.into_iter().flatten().flat_map(str::lines);
    let context = error
        .context()
        .map(|(note, position)| Remark { span: at(position.offset), note: note.to_owned() });
    Finding {
        span: Some(at(error.offset())),
        at_fault: SourceOfFault::Syntax,
        help: error.help().map(str::to_owned),
        related: context.into_iter().collect(),
        confidential: lines.any(|line| line.contains("kind") && line.contains("Secret")),
        ..Finding::general(Reason::InvalidYaml, error.message())
    }
}
