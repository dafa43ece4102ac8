//! Every mention of a value or a named template in a chart, its subcharts and its values files.
//!
//! It is made anew for each request, so it is never out of date.

pub mod declarations;
mod definitions;
mod documents;
mod facts;
mod files;
mod flow;
pub mod paths;
mod schema;

use std::sync::Arc;

use chartwright::internal::{self, ChartInstance};
use chartwright_template::trace::statements::Statements;
use chartwright_yaml::{KeyPath, PathStep};

pub use self::definitions::definitions;
pub use self::facts::{Facts, KeyMention, Owner, Role, Span, Use};
pub use self::files::{File, FileKind, TemplateKind, TemplateText, is_for_tpl, text_of};
pub use self::flow::fits_pattern;
pub use self::paths::{PathId, Paths};
use super::{Location, Snapshot};

pub struct Index {
    /// The top chart is first.
    pub charts: Vec<ChartInstance>,
    pub files: Vec<File>,
    /// The file that the request is about.
    pub current: usize,
    /// Where a name is being typed in that file.
    pub cursor: Option<usize>,
    /// In the order in which their definitions win.
    pub templates: Vec<TemplateText>,
    pub facts: Facts,
}

/// What runs when a template does, or one of its definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Body {
    pub template: usize,
    /// The position among the template's definitions.
    pub definition: Option<usize>,
}

/// What a name in the current file stands for.
pub enum Symbol {
    /// Any of these values.
    Value(Vec<KeyPath>),
    Template(Vec<String>),
}

impl Index {
    pub fn new(snapshot: &Snapshot<'_>) -> Option<Index> {
        Index::with_cursor(snapshot, None)
    }

    /// Also finds the [`owners`](Facts::owners) of the field at the cursor.
    pub fn while_typing(snapshot: &Snapshot<'_>) -> Option<Index> {
        Index::with_cursor(snapshot, Some(snapshot.cursor))
    }

    fn with_cursor(snapshot: &Snapshot<'_>, cursor: Option<usize>) -> Option<Index> {
        let mut index = Index::without_files(snapshot, cursor)?;
        index.add_templates();
        index.add_other_files(snapshot);
        flow::follow(&mut index);
        Some(index)
    }

    /// One with no mentions, which is enough to run the templates.
    pub fn of_templates(snapshot: &Snapshot<'_>) -> Option<Index> {
        let mut index = Index::without_files(snapshot, None)?;
        index.add_templates();
        Some(index)
    }

    fn without_files(snapshot: &Snapshot<'_>, cursor: Option<usize>) -> Option<Index> {
        let charts = internal::all_charts(snapshot.release).ok()?;
        let facts = Facts::new(Paths::new(charts.iter().map(|it| &it.section[..])));
        let files = vec![File::new(snapshot.path, Arc::from(snapshot.text))];
        Some(Index { charts, files, current: 0, cursor, templates: Vec::new(), facts })
    }

    pub fn file(&self) -> &File {
        &self.files[self.current]
    }

    pub fn locate(&self, span: Span) -> Location {
        let file = &self.files[span.file];
        // A release keeps the byte order mark of a values file, and an editor does not show it.
        let text = file.text.strip_prefix('\u{feff}').map_or_else(|| file.text.clone(), Arc::from);
        let shown = |offset: usize| offset.saturating_sub(file.text.len() - text.len());
        Location { path: file.path.clone(), range: shown(span.start)..shown(span.end), text }
    }

    /// Such as `templates/pod.yaml:3`, from the top chart's folder if the file is in it.
    pub fn place(&self, span: Span) -> String {
        let file = &self.files[span.file];
        let before = &file.text.as_bytes()[..span.start.min(file.text.len())];
        let line = before.iter().filter(|it| **it == b'\n').count() + 1;
        format!("{}:{line}", self.short_path(&file.path))
    }

    pub fn short_path<'p>(&self, path: &'p str) -> &'p str {
        let inside = path.strip_prefix(self.charts[0].chart.path());
        let name = || path.rsplit(['/', '\\']).next().unwrap_or(path);
        inside.and_then(|it| it.strip_prefix(['/', '\\'])).unwrap_or_else(name)
    }

    pub fn statements(&self, body: Body) -> Option<Statements<'_>> {
        let mended = &self.templates[body.template].mended;
        let text = mended.text.as_bytes();
        match body.definition {
            Some(position) => Some(mended.template.defined_statements(text).nth(position)?.1),
            None => Some(mended.template.statements(text)),
        }
    }

    /// The name at a cursor in the current file.
    pub fn symbol_at(&self, cursor: usize) -> Option<(Span, Symbol)> {
        let is_here = |span: Span| span.touches(self.current, cursor);
        let names = Vec::from_iter(self.facts.names.iter().filter(|it| is_here(it.0)));
        if let Some(first) = names.first() {
            let mut names = Vec::from_iter(names.iter().map(|it| it.1.clone()));
            names.dedup();
            return Some((first.0, Symbol::Template(names)));
        }
        let here = || self.facts.keys.iter().filter(|it| is_here(it.span));
        let span = here().map(|it| it.span).min_by_key(|it| it.end - it.start)?;
        let paths = here().filter(|it| it.span == span).map(|it| self.facts.paths[it.path].clone());
        let mut paths = Vec::from_iter(paths);
        paths.dedup();
        Some((span, Symbol::Value(paths)))
    }

    /// Where a template's name has this role. Of several definitions, the one that wins is first.
    pub fn template_names(&self, name: &str, role: Role) -> Vec<Span> {
        let named = self.facts.names.iter().filter(|it| it.1 == name && it.2 == role);
        let mut spans = Vec::from_iter(named.map(|it| it.0));
        spans.sort_by_cached_key(|span| self.templates.iter().position(|it| it.file == span.file));
        spans
    }

    /// The mentions of the last key of a path.
    pub fn mentions<'i>(&'i self, path: &[PathStep]) -> impl Iterator<Item = &'i KeyMention> {
        self.facts.keys.iter().filter(|it| paths::is_same_key(&self.facts.paths[it.path], path))
    }

    /// The keys for a path in values files: those of the charts, and then those that the user chose.
    pub fn declarations(&self, path: &[PathStep]) -> Vec<Span> {
        let keys = self.mentions(path).filter(|it| it.role == Role::Defines);
        let mut spans = Vec::from_iter(keys.map(|it| it.span));
        spans.dedup();
        spans.sort_by_key(|it| self.files[it.file].kind);
        spans
    }
}
