//! Fills parameters into the strings and keys of an ApplicationSet's template.

use std::path::PathBuf;

use chartwright_yaml::{Origin, Tree, TreeData, TreeMap};

use super::super::written::{Provenance, Written};
use super::go_template;
use crate::Problem;
use crate::gitops::trees::at;
use crate::gitops::{Field, Files, Object};

/// How one ApplicationSet's strings are rendered.
#[derive(Clone, Copy)]
pub(super) struct Templates<'a> {
    /// `goTemplate`. Without it, parameters are flat and all text.
    pub is_go: bool,
    /// `missingkey=error`.
    pub is_strict: bool,
    pub files: &'a Files,
}

/// Where in an Application a string is.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Other,
    Helm,
    ValuesText,
    ValuesObject,
}

impl<'a> Templates<'a> {
    pub fn of(spec: Field<'_>, files: &'a Files) -> Self {
        let mut options = spec.get("goTemplateOptions").items();
        let is_strict = options.any(|option| option.text() == Some("missingkey=error"));
        Self { is_go: spec.get("goTemplate").is_true(), is_strict, files }
    }

    /// The files that the parameters of a row are written in.
    pub fn files_of(self, row: &Tree) -> Vec<PathBuf> {
        Object { tree: row.clone(), files: self.files.clone() }.paths()
    }

    /// Renders one string.
    pub fn text(self, string: Field<'_>, parameters: &Tree) -> Result<Written, Problem> {
        match self.is_go {
            true => go_template::render(string, parameters, self.is_strict, self.files),
            false => Ok(self.replace_tags(string, parameters)),
        }
    }

    /// Renders each string and each key by itself, so text stays text.
    pub fn tree(
        self,
        template: &Tree,
        parameters: &Tree,
        provenance: &mut Provenance,
    ) -> Result<Tree, Problem> {
        self.node(template, Part::Other, parameters, provenance)
    }

    fn node(
        self,
        node: &Tree,
        part: Part,
        parameters: &Tree,
        provenance: &mut Provenance,
    ) -> Result<Tree, Problem> {
        let mut origin = node.origin;
        let data = match &node.data {
            TreeData::String(_) if has_tags(node.as_str()) => {
                let written = self.text(Field::new(node, self.files), parameters)?;
                match (part, written.last_supplier()) {
                    (Part::ValuesText, _) => written.read_values(provenance),
                    (Part::ValuesObject, Some(supplier)) => provenance.supply(origin, supplier),
                    _ => origin = written.sole_supplier().unwrap_or(origin),
                }
                TreeData::String(written.text)
            }
            TreeData::List(items) => {
                let items = items.iter().map(|item| self.node(item, part, parameters, provenance));
                TreeData::List(items.collect::<Result<_, _>>()?)
            }
            TreeData::Map(entries) => {
                let mut rendered = TreeMap::default();
                for (key, value) in entries.iter() {
                    let key = self.key(key, value.origin, parameters)?;
                    let value = self.node(value, part.below(&key), parameters, provenance)?;
                    rendered.insert(key, value);
                }
                TreeData::Map(Box::new(rendered))
            }
            other => other.clone(),
        };
        Ok(at(origin, data))
    }

    fn key(self, key: &str, origin: Origin, parameters: &Tree) -> Result<String, Problem> {
        if !has_tags(Some(key)) {
            return Ok(key.to_owned());
        }
        let written = self.text(Field::new(&at(origin, key), self.files), parameters)?;
        Ok(String::from_utf8_lossy(&written.text).into_owned())
    }

    /// A tag that names no parameter stays as it is.
    fn replace_tags(self, string: Field<'_>, parameters: &Tree) -> Written {
        let text = string.text().unwrap_or_default();
        let locate = self.files.locator(string.origin(), text.as_bytes());
        let (mut written, mut copied, mut from) = (Written::default(), 0, 0);
        while let Some(open) = text[from..].find("{{").map(|it| from + it)
            && let Some((name, _)) = text[open + 2..].split_once("}}")
        {
            from = open + name.len() + 4;
            let Some(parameter) = parameters.get(name.trim()) else { continue };
            let value = parameter.as_bytes().unwrap_or_default();
            written.push_lines(text.as_bytes(), copied..open, &locate, false);
            written.push_lines(
                value,
                0..value.len(),
                &self.files.locator(parameter.origin, value),
                true,
            );
            copied = from;
        }
        written.push_lines(text.as_bytes(), copied..text.len(), &locate, false);
        written
    }
}

impl Part {
    fn below(self, key: &str) -> Self {
        match (self, key) {
            (Self::ValuesObject, _) | (Self::Helm, "valuesObject") => Self::ValuesObject,
            (Self::Helm, "values") => Self::ValuesText,
            (_, "helm") => Self::Helm,
            _ => Self::Other,
        }
    }
}

fn has_tags(text: Option<&str>) -> bool {
    text.is_some_and(|text| text.contains("{{"))
}
