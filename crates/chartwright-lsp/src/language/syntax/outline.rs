//! The keys and items of block YAML, told by indentation alone, so that no fault elsewhere matters.

use std::ops::Range;

use chartwright_yaml::{KeyPath, PathStep};

use super::touches;

/// The step to an item of a list, or to any entry of a map.
pub const ANY: PathStep = PathStep::Index(0);

pub struct Outline<'t> {
    text: &'t str,
    /// In the order of the text.
    pub entries: Vec<Entry>,
}

/// A key, the dash of an item, or a line that is neither.
pub struct Entry {
    pub kind: EntryKind,
    /// The key without its quotes, the dash, or the line.
    pub range: Range<usize>,
    /// The rest of a key's line, without a comment.
    pub value: Range<usize>,
    pub parent: Option<usize>,
    /// The number of the document.
    pub document: usize,
    column: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Key,
    Item,
    /// A scalar, or a key whose colon is yet to be typed.
    Bare,
}

impl<'t> Outline<'t> {
    pub fn new(text: &'t str) -> Outline<'t> {
        let mut outline = Outline { text, entries: Vec::new() };
        let (mut open, mut document, mut next) = (Vec::new(), 0, 0);
        // The column of the key or dash whose block scalar is being passed over.
        let mut scalar_column = None;
        for line in text.split_inclusive('\n') {
            let start = next;
            next += line.len();
            let line = line.trim_end_matches(['\r', '\n']);
            let mut rest = line.trim_start_matches([' ', '\u{feff}']);
            let mut column = line.trim_start_matches('\u{feff}').len() - rest.len();
            if rest.trim().is_empty() || scalar_column.is_some_and(|it| column > it) {
                continue;
            }
            scalar_column = None;
            if line.starts_with("---") {
                (open, document) = (Vec::new(), document + 1);
                continue;
            }
            while !rest.is_empty() && !rest.starts_with('#') {
                let at = start + line.len() - rest.len();
                let (kind, range, after) = read_entry(rest);
                let value = rest[after..].trim_start();
                let value_start = start + line.len() - value.len();
                let written = value.split(" #").next().filter(|it| !it.starts_with('#'));
                let entry = Entry {
                    kind,
                    range: at + range.start..at + range.end,
                    value: value_start..value_start + written.unwrap_or_default().trim_end().len(),
                    parent: None,
                    document,
                    column,
                };
                outline.add(entry, &mut open);
                scalar_column = value.starts_with(['|', '>']).then_some(column);
                if kind != EntryKind::Item || scalar_column.is_some() {
                    break;
                }
                (column, rest) = (column + rest.len() - value.len(), value);
            }
        }
        outline
    }

    fn add(&mut self, mut entry: Entry, open: &mut Vec<usize>) {
        // A list may stand at the column of its key.
        let holds = |outer: &Entry| {
            outer.column < entry.column
                || outer.column == entry.column
                    && (outer.kind, entry.kind) == (EntryKind::Key, EntryKind::Item)
        };
        let depth = open.partition_point(|it| holds(&self.entries[*it]));
        entry.parent = open[..depth].last().copied();
        // A bare line may be anything, so it ends no map.
        if entry.kind != EntryKind::Bare {
            open.truncate(depth);
            open.push(self.entries.len());
        }
        self.entries.push(entry);
    }

    pub fn name(&self, entry: &Entry) -> &'t str {
        &self.text[entry.range.clone()]
    }

    /// The scalar on a key's line, without its quotes.
    pub fn value(&self, entry: &Entry) -> &'t str {
        self.text[entry.value.clone()].trim_matches(['"', '\''])
    }

    /// The key or bare line that a cursor is on, and whether it is in that key's value.
    pub fn at(&self, cursor: usize) -> Option<(&Entry, bool)> {
        let entry = self.entries.iter().rfind(|it| it.range.start <= cursor)?;
        match entry.kind {
            EntryKind::Item => None,
            _ if touches(&entry.range, cursor) => Some((entry, false)),
            _ => touches(&entry.value, cursor).then_some((entry, true)),
        }
    }

    /// The path of the map or list that an entry is in.
    pub fn parent_path(&self, entry: &Entry) -> KeyPath {
        let mut above = self.lineage(entry);
        above.pop();
        let step = |it: &Entry| match it.kind {
            EntryKind::Item => ANY,
            _ => PathStep::Key(self.name(it).to_owned()),
        };
        above.into_iter().map(step).collect()
    }

    /// The other keys of an entry's map.
    pub fn siblings<'o>(&'o self, entry: &'o Entry) -> impl Iterator<Item = &'t str> {
        let is_sibling = |it: &&Entry| {
            (it.kind, it.parent, it.document) == (EntryKind::Key, entry.parent, entry.document)
                && it.range != entry.range
        };
        self.entries.iter().filter(is_sibling).map(|it| self.name(it))
    }

    /// An entry and those that it is in, the outermost first.
    pub fn lineage<'o>(&'o self, entry: &'o Entry) -> Vec<&'o Entry> {
        let parent = |it: &&Entry| it.parent.map(|parent| &self.entries[parent]);
        let mut lineage = Vec::from_iter(std::iter::successors(Some(entry), parent));
        lineage.reverse();
        lineage
    }

    /// The value of a key in the same map as an entry.
    pub fn beside(&self, entry: &Entry, key: &str) -> Option<&'t str> {
        let is_beside = |it: &&Entry| (it.parent, it.document) == (entry.parent, entry.document);
        self.entries
            .iter()
            .filter(is_beside)
            .find(|it| self.name(it) == key)
            .map(|it| self.value(it))
    }
}

/// What a line goes on with, where its name is, and where that ends with its colon.
fn read_entry(rest: &str) -> (EntryKind, Range<usize>, usize) {
    let ends_word = |at: usize| rest.as_bytes().get(at).is_none_or(u8::is_ascii_whitespace);
    if rest.starts_with('-') && ends_word(1) {
        return (EntryKind::Item, 0..1, 1);
    }
    let key = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let end = rest[1..].find(quote).map(|it| it + 1);
            end.filter(|&it| rest[it + 1..].starts_with(':')).map(|it| (1..it, it + 2))
        }
        Some('{' | '[') => None,
        _ => {
            let code = rest.split(" #").next().unwrap_or(rest);
            let colon = code.match_indices(':').find(|(at, _)| ends_word(at + 1));
            colon.map(|(at, _)| (0..rest[..at].trim_end().len(), at + 1))
        }
    };
    match key {
        Some((name, after)) => (EntryKind::Key, name, after),
        None => (EntryKind::Bare, 0..rest.trim_end().len(), rest.len()),
    }
}

#[test]
fn a_path_follows_the_indentation() {
    let text =
        "x: 1\n---\na:\n  s: |\n    no: 1\n  \"b\":\n  # c: 1\n  - - d: 1\n      e\n      f: 2\n";
    let outline = Outline::new(text);
    let (entry, is_in_value) = outline.at(text.find("e\n").unwrap()).unwrap();
    assert_eq!(
        (outline.parent_path(entry).to_string().as_str(), is_in_value),
        ("a.b[0][0]", false)
    );
    assert_eq!(Vec::from_iter(outline.siblings(entry)), ["d", "f"]);
    assert!(outline.at(text.find("no").unwrap()).is_none());
    assert_eq!(
        (outline.beside(entry, "f"), outline.beside(outline.lineage(entry)[0], "x")),
        (Some("2"), None)
    );
}
