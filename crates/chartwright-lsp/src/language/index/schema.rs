//! The keys that a `values.schema.json` names.

use chartwright_yaml::{Document, Node};

use super::documents::{DEEPEST, MOST_NODES, content_span};
use super::{Index, KeyMention, PathId, Role, Span};
use crate::language::syntax::outline::ANY;

/// A schema that refers to itself is followed once.
struct Reader<'i, 'd> {
    index: &'i mut Index,
    file: usize,
    root: Node<'d>,
    /// The offsets of the schemas that are being read.
    open: Vec<usize>,
    nodes_left: usize,
}

impl Index {
    pub(super) fn read_schema(&mut self, file: usize, chart: usize) {
        let text = self.files[file].text.clone();
        let Ok(document) = Document::parse(&*text) else { return };
        let (root, section) = (document.root(), self.facts.paths.sections[chart]);
        Reader { index: self, file, root, open: Vec::new(), nodes_left: MOST_NODES }
            .schema(root, section, None);
    }
}

impl<'d> Reader<'_, 'd> {
    /// `property` is the name under which the schema stands.
    fn schema(&mut self, schema: Node<'d>, path: PathId, property: Option<Span>) {
        if self.nodes_left == 0 || self.open.len() > DEEPEST || self.open.contains(&schema.offset())
        {
            return;
        }
        self.nodes_left -= 1;
        self.open.push(schema.offset());
        for entry in schema.entries() {
            let value = entry.value;
            match entry.key.text().unwrap_or_default() {
                "properties" => {
                    for entry in value.entries() {
                        let (span, child) = self.key(entry.key, path, Role::Describes);
                        self.schema(entry.value, child, Some(span));
                    }
                }
                "required" => value.items().for_each(|it| _ = self.key(it, path, Role::Uses)),
                "items" | "additionalProperties" => {
                    let item = self.index.facts.paths.child(path, ANY);
                    self.schema(value, item, None);
                }
                "allOf" | "anyOf" | "oneOf" => {
                    value.items().for_each(|it| self.schema(it, path, property));
                }
                "if" | "then" | "else" | "not" => self.schema(value, path, None),
                "$ref" => {
                    let pointer = value.text().and_then(|it| it.strip_prefix("#/"));
                    let target =
                        pointer.and_then(|it| it.split('/').try_fold(self.root, Node::get));
                    target.into_iter().for_each(|it| self.schema(it, path, property));
                }
                keyword @ ("description" | "enum") => self.describe(property, keyword, value),
                _ => {}
            }
        }
        self.open.pop();
    }

    fn key(&mut self, key: Node<'_>, parent: PathId, role: Role) -> (Span, PathId) {
        let (span, _) = content_span(self.file, &self.index.files[self.file].text, key);
        let path = self.index.facts.paths.key(parent, key.text().unwrap_or_default());
        self.index.facts.keys.insert(KeyMention { span, path, role });
        (span, path)
    }

    fn describe(&mut self, property: Option<Span>, keyword: &str, value: Node<'_>) {
        let Some(span) = property else { return };
        let property = self.index.facts.properties.entry(span).or_default();
        if keyword == "enum" {
            property.choices = value.items().filter_map(Node::text).map(str::to_owned).collect();
        } else if property.description.is_empty() {
            value.text().unwrap_or_default().clone_into(&mut property.description);
        }
    }
}
