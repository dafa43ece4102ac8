//! The keys of values files, and the paths that `Chart.yaml` names.

use chartwright_yaml::{Document, Kind, Node, ReadOptions, Style};

use super::declarations::{open_blocks, values_maps};
use super::files::is_for_tpl;
use super::{FileKind, Index, KeyMention, PathId, Role, Span, TemplateKind, TemplateText, Use};
use crate::language::syntax::line_at;
use crate::language::syntax::mend::Mended;
use crate::language::syntax::outline::ANY;

/// Each line that does not parse costs a reading of the whole file.
const MOST_FAULTS: usize = 16;
/// Aliases and references can make a small file stand for a huge tree.
pub(super) const MOST_NODES: usize = 1 << 19;
pub(super) const DEEPEST: usize = 64;

struct Reader<'i> {
    index: &'i mut Index,
    file: usize,
    nodes_left: usize,
}

/// The text of a scalar, if it is written as it reads, and otherwise all of the scalar.
pub(super) fn content_span(file: usize, text: &str, node: Node<'_>) -> (Span, bool) {
    let mut range = node.span();
    if matches!(node.style(), Style::SingleQuoted | Style::DoubleQuoted) && !node.is_alias() {
        range = range.start + 1..range.end - 1;
    }
    (Span::new(file, range.clone()), text.get(range) == node.text())
}

impl Index {
    pub(super) fn read_values(&mut self, file: usize, kind: FileKind, chart: usize) {
        let section = self.facts.paths.sections[chart];
        let known = &mut self.files[file];
        known.kind = known.kind.min(kind);
        if !known.sections.contains(&section) {
            known.sections.push(section);
            let text = known.text.to_string();
            self.read_documents(file, text, |reader, root| reader.node(root, section, chart, 0));
        }
    }

    /// Reads the maps of values that have one of `offsets` in them.
    pub(super) fn read_declaration(&mut self, file: usize, kind: FileKind, offsets: &[usize]) {
        let known = &mut self.files[file];
        known.kind = known.kind.min(kind);
        if known.sections.is_empty() {
            (known.sections, known.is_declaration) = (vec![PathId::ROOT], true);
            let text = open_blocks(&known.text);
            self.read_documents(file, text, |reader, root| {
                values_maps(root, offsets)
                    .into_iter()
                    .for_each(|it| reader.node(it, PathId::ROOT, 0, 0));
            });
        }
    }

    /// Leaves out the lines that do not parse.
    fn read_documents(
        &mut self,
        file: usize,
        mut text: String,
        read: impl Fn(&mut Reader<'_>, Node<'_>),
    ) {
        for _ in 0..MOST_FAULTS {
            let error = match Document::parse_all(&text, ReadOptions::new()) {
                Ok(documents) => {
                    let mut reader = Reader { index: self, file, nodes_left: MOST_NODES };
                    return documents.iter().for_each(|it| read(&mut reader, it.root()));
                }
                Err(error) => error,
            };
            self.facts.unread_file = Some(file);
            // What is being typed is the likeliest fault, wherever the reader stumbles.
            let cursor = self.cursor.filter(|_| file == self.current);
            let context = error.context().map(|(_, place)| place.offset);
            let is_bare = |at: &usize| !text[line_at(&text, *at)].contains(':');
            let suspects =
                cursor.into_iter().chain(context.filter(is_bare)).chain([error.offset()]);
            let mut lines = suspects.chain(context).map(|at| line_at(&text, at));
            let Some(line) = lines.find(|it| !text[it.clone()].trim().is_empty()) else { return };
            text.replace_range(line.clone(), &" ".repeat(line.len()));
        }
    }

    pub(super) fn read_dependencies(&mut self, file: usize, chart: usize) {
        let text = self.files[file].text.clone();
        let Ok(document) = Document::parse(&*text) else { return };
        let section = self.facts.paths.sections[chart];
        for dependency in document.root().get("dependencies").into_iter().flat_map(Node::items) {
            if let Some(condition) = dependency.get("condition") {
                self.read_condition(content_span(file, &text, condition), section);
            }
            let name = ["alias", "name"].iter().find_map(|it| dependency.get(it)?.text());
            let subchart = self.facts.paths.key(section, name.unwrap_or_default());
            for import in dependency.get("import-values").into_iter().flat_map(Node::items) {
                let side = |key| import.get(key).and_then(Node::text).unwrap_or_default();
                let exported = import.text().map(|it| format!("exports.{it}"));
                let child = exported.as_deref().unwrap_or(side("child"));
                for (start, dotted) in [(subchart, child), (section, side("parent"))] {
                    let keys = dotted.split('.').filter(|it| !it.is_empty());
                    let path = keys.fold(start, |path, key| self.facts.paths.key(path, key));
                    // What arrives at the top is renamed, or not, where it comes from.
                    if path != section {
                        self.facts.uses.insert((
                            path,
                            Use::Imported,
                            Span::new(file, import.span()),
                        ));
                    }
                }
            }
        }
    }

    /// Such as `db.enabled, global.db`.
    fn read_condition(&mut self, (span, is_verbatim): (Span, bool), section: PathId) {
        let text = self.files[span.file].text.clone();
        let (mut path, mut start) = (section, span.start);
        for part in text[span.range()].split_inclusive(['.', ',']).filter(|_| is_verbatim) {
            let key = part.trim_end_matches(['.', ',']).trim();
            let key_start = start + part.len() - part.trim_start().len();
            path = self.facts.paths.key(path, key);
            let span = Span::new(span.file, key_start..key_start + key.len());
            self.facts.keys.insert(KeyMention { span, path, role: Role::Uses });
            start += part.len();
            if part.ends_with(',') {
                path = section;
            }
        }
    }
}

impl Reader<'_> {
    fn node(&mut self, node: Node<'_>, path: PathId, chart: usize, depth: usize) {
        if self.nodes_left == 0 || depth > DEEPEST {
            self.index.facts.unread_file = Some(self.file);
            return;
        }
        self.nodes_left -= 1;
        let sections = &self.index.facts.paths.sections;
        let chart = sections.iter().position(|it| *it == path).unwrap_or(chart);
        match node.kind() {
            Kind::Scalar => self.string(node, path, chart),
            Kind::List => {
                let item = self.index.facts.paths.child(path, ANY);
                node.items().for_each(|it| self.node(it, item, chart, depth + 1));
            }
            Kind::Map => {
                for entry in node.entries() {
                    let text = &self.index.files[self.file].text;
                    let (span, _) = content_span(self.file, text, entry.key);
                    let facts = &mut self.index.facts;
                    let path = facts.paths.key(path, &entry.name());
                    facts.keys.insert(KeyMention { span, path, role: Role::Defines });
                    facts.written_values.insert(span, entry.value.span());
                    self.node(entry.value, path, chart, depth + 1);
                }
            }
        }
    }

    fn string(&mut self, node: Node<'_>, path: PathId, chart: usize) {
        if !node.text().is_some_and(|it| it.contains("{{")) {
            return;
        }
        let Index { files, templates, current, cursor, .. } = &mut *self.index;
        let (span, _) = content_span(self.file, &files[self.file].text, node);
        let written = files[self.file].text.get(span.range()).unwrap_or_default();
        if !is_for_tpl(written) && !cursor.is_some_and(|it| span.touches(*current, it)) {
            return;
        }
        let mended = match node.style() {
            Style::DoubleQuoted => Mended::new(&without_escapes(written)),
            _ => Mended::new(written),
        };
        let (file, start, kind, charts) =
            (self.file, span.start, TemplateKind::Value(path), vec![chart]);
        templates.extend(mended.map(|mended| TemplateText { file, start, mended, kind, charts }));
    }
}

/// Makes each `\"name\"` into ` "name" `, which keeps every offset.
fn without_escapes(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut is_open = false;
    for part in written.split_inclusive("\\\"") {
        let Some(before) = part.strip_suffix("\\\"") else { return text + part };
        is_open = is_open && !before.contains("{{");
        text += before;
        text += if is_open { "\" " } else { " \"" };
        is_open = !is_open;
    }
    text
}
