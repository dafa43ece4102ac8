//! Sorts the files of a release by what they hold.

use std::cell::OnceCell;
use std::sync::Arc;

use chartwright::internal::{plain_files, values_sources};
use chartwright::{ChartFile, SourceKind};
use chartwright_yaml::secrets::SecretRanges;

use super::{Index, PathId, Role, Span, definitions};
use crate::language::Snapshot;
use crate::language::syntax::mend::Mended;

pub struct File {
    pub path: String,
    pub text: Arc<str>,
    pub kind: FileKind,
    /// For a values file, the values that it sets.
    pub sections: Vec<PathId>,
    /// Whether it has those in a part of it, as a HelmRelease has.
    pub is_declaration: bool,
    secrets: OnceCell<SecretRanges>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// A chart's `values.yaml`.
    Defaults,
    /// A values file of the release that the user chose.
    ChosenValues,
    /// One of another release, or of a chart's `ci/`.
    OtherValues,
    Template,
    Other,
}

/// A text that is run as a template.
pub struct TemplateText {
    pub file: usize,
    /// Where it starts in that file.
    pub start: usize,
    pub mended: Mended,
    pub kind: TemplateKind,
    /// The chart whose values it sees, under each of its aliases.
    pub charts: Vec<usize>,
}

pub enum TemplateKind {
    /// A file of `templates/`, with its source number and its name in a render.
    File { source: u32, name: String, is_run: bool },
    /// A string at this path of the values, which may be given to `tpl`.
    Value(PathId),
    /// Another file that may be.
    Plain,
}

impl File {
    pub(super) fn new(path: &str, text: Arc<str>) -> File {
        let (sections, is_declaration, secrets) = Default::default();
        File {
            path: path.to_owned(),
            text,
            kind: FileKind::Other,
            sections,
            is_declaration,
            secrets,
        }
    }

    pub fn is_in_archive(&self) -> bool {
        self.path.contains(".tgz/")
    }

    pub fn secrets(&self) -> &SecretRanges {
        self.secrets.get_or_init(|| SecretRanges::in_yaml(self.text.as_bytes()))
    }
}

impl TemplateText {
    /// Where some bytes of the mended text are written.
    pub fn span(&self, mended: std::ops::Range<usize>) -> Span {
        let written = self.mended.range(mended);
        Span::new(self.file, self.start + written.start..self.start + written.end)
    }
}

/// A text with the same offsets as these bytes.
pub fn text_of(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}

impl Index {
    pub(super) fn add_templates(&mut self) {
        for (position, instance) in self.charts.clone().iter().enumerate() {
            let chart = &instance.chart;
            for file in chart.templates() {
                let is_partial =
                    file.name().rsplit('/').next().is_some_and(|it| it.starts_with('_'));
                let kind = TemplateKind::File {
                    source: file.source_number(),
                    name: format!("{}/{}", instance.path, file.name()),
                    is_run: !is_partial && !chart.metadata().is_library(),
                };
                let file = self.add(file.path(), file.bytes());
                self.add_template(file, kind, position);
            }
        }
        self.templates.sort_by_cached_key(|it| match &it.kind {
            TemplateKind::File { name, .. } => Some((name.matches('/').count(), name.clone())),
            _ => None,
        });
    }

    pub(super) fn add_other_files(&mut self, snapshot: &Snapshot<'_>) {
        for (position, instance) in self.charts.clone().iter().enumerate() {
            for file in instance.chart.files() {
                match file.name() {
                    "values.yaml" => self.add_values(file, FileKind::Defaults, position),
                    "values.schema.json" => {
                        let file = self.add(file.path(), file.bytes());
                        self.read_schema(file, position);
                    }
                    "Chart.yaml" | "requirements.yaml" => {
                        let file = self.add(file.path(), file.bytes());
                        self.read_dependencies(file, position);
                    }
                    _ => {}
                }
            }
        }
        self.add_releases(snapshot);
        for (position, instance) in self.charts.clone().iter().enumerate() {
            plain_files(&instance.chart).for_each(|file| self.add_plain(file, position));
        }
        if self.file().kind == FileKind::Other {
            self.add_unused(snapshot);
        }
    }

    /// Guesses what the current file is, though no release reads it: `.helmignore` may name it.
    fn add_unused(&mut self, snapshot: &Snapshot<'_>) {
        let name = self.short_path(snapshot.path);
        let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"));
        let is_in_chart = snapshot.release.chart().files().any(|it| it.path() == snapshot.path);
        if name.starts_with("templates/") {
            self.add_template(self.current, TemplateKind::Plain, 0);
        } else if !is_in_chart
            && stem.is_some_and(|it| !it.ends_with("_test") && !it.contains("templates/"))
        {
            self.read_values(self.current, FileKind::ChosenValues, 0);
        }
    }

    fn add(&mut self, path: &str, bytes: &[u8]) -> usize {
        self.find_file(path).unwrap_or_else(|| {
            self.files.push(File::new(path, text_of(bytes).into()));
            self.files.len() - 1
        })
    }

    pub fn find_file(&self, path: &str) -> Option<usize> {
        self.files.iter().position(|it| it.path == path)
    }

    fn add_template(&mut self, file: usize, kind: TemplateKind, chart: usize) {
        if self.files[file].kind == FileKind::Template {
            let known = self.templates.iter_mut().filter(|it| it.file == file);
            return known.for_each(|it| it.charts.push(chart));
        }
        self.files[file].kind = FileKind::Template;
        let text = self.files[file].text.clone();
        let mended = Mended::new(&text);
        if matches!(kind, TemplateKind::File { .. }) {
            for name in definitions(&text).into_iter().map(|it| it.name) {
                let span = Span::new(file, name.clone());
                self.facts.names.insert((span, text[name].to_owned(), Role::Defines));
            }
            if mended.as_ref().is_none_or(Mended::is_changed) {
                self.facts.unread_file = Some(file);
            }
        }
        let charts = vec![chart];
        self.templates.extend(mended.map(|mended| TemplateText {
            file,
            start: 0,
            mended,
            kind,
            charts,
        }));
    }

    fn add_values(&mut self, source: ChartFile<'_>, kind: FileKind, chart: usize) {
        let file = self.add(source.path(), source.bytes());
        self.read_values(file, kind, chart);
    }

    fn add_plain(&mut self, file: ChartFile<'_>, chart: usize) {
        let name = file.name();
        let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
        let is_values = name.starts_with("ci/") || !name.contains('/') && name.contains("values");
        let is_prose =
            name.contains(".md") || ["crds/", "tests/"].iter().any(|it| name.starts_with(it));
        if is_yaml && is_values {
            if !file.path().contains(".tgz/") {
                self.add_values(file, FileKind::OtherValues, chart);
            }
        } else if !is_prose
            && str::from_utf8(file.bytes()).is_ok_and(is_for_tpl)
            && self.find_file(file.path()).is_none_or(|it| self.files[it].sections.is_empty())
        {
            let file = self.add(file.path(), file.bytes());
            self.add_template(file, TemplateKind::Plain, chart);
        }
    }

    fn add_releases(&mut self, snapshot: &Snapshot<'_>) {
        let others = snapshot.others.iter().map(|it| (it, FileKind::OtherValues));
        for (release, kind) in
            [(snapshot.release, FileKind::ChosenValues)].into_iter().chain(others)
        {
            let sources = release.sources();
            for (_, source) in
                values_sources(&sources).filter(|it| it.1.kind() == SourceKind::Values)
            {
                let file = self.add(source.path(), source.text());
                match snapshot.declarations.get(source.path()) {
                    Some(offsets) => self.read_declaration(file, kind, offsets),
                    None => self.read_values(file, kind, 0),
                }
            }
        }
        // It may have no values yet.
        if let Some(offsets) = snapshot.declarations.get(snapshot.path) {
            self.read_declaration(self.current, FileKind::ChosenValues, offsets);
        }
    }
}

/// Whether a text has actions that are meant for Helm, and not for Prometheus or Grafana.
pub fn is_for_tpl(text: &str) -> bool {
    let signs = [".Values", ".Release.", ".Chart.", "include ", "template "];
    text.find("{{").is_some_and(|at| signs.iter().any(|it| text[at..].contains(it)))
}
