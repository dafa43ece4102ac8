//! The named templates, objects and keys of a file or a chart.

use std::ops::Range;
use std::sync::Arc;

use chartwright::Chart;

use super::Location;
use super::index::paths::dotted;
use super::index::{definitions, text_of};
use super::syntax::actions::actions;
use super::syntax::outline::{Entry, EntryKind, Outline};

/// No outline is read to a greater depth.
const DEEPEST: usize = 24;

pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Where its name is written.
    pub selection: Range<usize>,
    /// All of it.
    pub range: Range<usize>,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Template,
    /// A Kubernetes object.
    Object,
    Key,
    Item,
}

/// In the order of the text.
pub fn file_symbols(text: &str) -> Vec<Symbol> {
    let yaml = without_actions(text);
    let defined = definitions(text);
    let outline = Outline::new(&yaml);
    let mut symbols = Vec::from_iter(defined.iter().map(|it| Symbol {
        name: text[it.name.clone()].to_owned(),
        kind: SymbolKind::Template,
        selection: it.name.clone(),
        range: it.extent.start..it.extent.end.max(it.name.end),
        children: Vec::new(),
    }));
    let is_defined = |it: &Entry| {
        let before = &defined[..defined.partition_point(|own| own.extent.start <= it.range.start)];
        before.last().is_some_and(|own| own.extent.contains(&it.range.start))
    };
    let mut children = vec![Vec::new(); outline.entries.len()];
    let mut tops = Vec::new();
    for (position, entry) in outline.entries.iter().enumerate().filter(|it| !is_defined(it.1)) {
        entry.parent.map_or(&mut tops, |it| &mut children[it]).push(position);
    }
    let tree = Tree { text, outline: &outline, children };
    for document in tops
        .chunk_by(|one, other| outline.entries[*one].document == outline.entries[*other].document)
    {
        let keys = tree.symbols(document, 0);
        let kind =
            document.iter().map(|it| &outline.entries[*it]).find(|it| outline.name(it) == "kind");
        match (
            kind.filter(|_| keys.iter().any(|it| it.name == "apiVersion")),
            keys.first(),
            keys.last(),
        ) {
            (Some(kind), Some(first), Some(last)) => symbols.push(Symbol {
                name: text[kind.value.clone()].to_owned(),
                kind: SymbolKind::Object,
                selection: kind.value.clone(),
                range: first.range.start..last.range.end,
                children: keys,
            }),
            _ => symbols.extend(keys),
        }
    }
    symbols.retain(|it| !it.name.trim().is_empty());
    symbols.sort_by_key(|it| it.range.start);
    symbols
}

struct Tree<'t> {
    text: &'t str,
    outline: &'t Outline<'t>,
    /// The positions of the entries in each entry.
    children: Vec<Vec<usize>>,
}

impl Tree<'_> {
    /// An item is one only if it has keys.
    fn symbols(&self, positions: &[usize], depth: usize) -> Vec<Symbol> {
        let symbol = |(number, &position): (usize, &usize)| {
            let entry = &self.outline.entries[position];
            let children = self.symbols(&self.children[position], depth + 1);
            let (name, kind) = match entry.kind {
                EntryKind::Key => (self.text[entry.range.clone()].to_owned(), SymbolKind::Key),
                EntryKind::Item if !children.is_empty() => {
                    (format!("[{number}]"), SymbolKind::Item)
                }
                _ => return None,
            };
            let range =
                entry.range.start..children.last().map_or(entry.value.end, |it| it.range.end);
            (!name.trim().is_empty()).then(|| Symbol {
                name,
                kind,
                selection: entry.range.clone(),
                range,
                children,
            })
        };
        positions.iter().enumerate().filter(|_| depth < DEEPEST).filter_map(symbol).collect()
    }
}

/// The text with letters for each action that is part of a key or a scalar, and else with spaces.
fn without_actions(text: &str) -> String {
    let mut yaml = String::with_capacity(text.len());
    let mut line_has_text = false;
    for action in actions(text) {
        let before = &text[yaml.len()..action.range.start];
        let last_line = before.rsplit('\n').next().unwrap_or(before);
        line_has_text = line_has_text && !before.contains('\n') || !last_line.trim().is_empty();
        yaml += before;
        let is_scalar = line_has_text || text[action.range.end..].starts_with(':');
        let mut filler = if is_scalar { 'x' } else { ' ' };
        for byte in text[action.range].bytes() {
            filler = if byte == b'\n' { ' ' } else { filler };
            yaml.push(if byte == b'\n' { '\n' } else { filler });
        }
    }
    let rest = &text[yaml.len()..];
    yaml + rest
}

/// The named templates and the default values of a chart and its subcharts, whose names hold all
/// the letters of `query` in their order.
pub fn chart_symbols(chart: &Chart, query: &str) -> Vec<(String, SymbolKind, Location)> {
    let query = query.to_lowercase();
    let matches = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|it| it == wanted))
    };
    let (mut found, mut pending) = (Vec::new(), vec![chart.clone()]);
    while let Some(chart) = pending.pop() {
        for file in chart.templates().chain(chart.file("values.yaml")) {
            let text = Arc::<str>::from(text_of(file.bytes()));
            let mut add = |name: String, kind, range| {
                let location =
                    || Location { path: file.path().to_owned(), text: text.clone(), range };
                found.extend(matches(&name).then(|| (name, kind, location())));
            };
            if file.name() == "values.yaml" {
                let outline = Outline::new(&text);
                for key in outline.entries.iter().filter(|it| it.kind == EntryKind::Key) {
                    let path = outline.parent_path(key).with_keys([outline.name(key)]);
                    add(dotted(&path), SymbolKind::Key, key.range.clone());
                }
            } else {
                for name in definitions(&text).into_iter().map(|it| it.name) {
                    add(text[name.clone()].to_owned(), SymbolKind::Template, name);
                }
            }
        }
        pending.extend(chart.subcharts());
    }
    found
}
