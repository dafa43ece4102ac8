//! Reads a batch file: `releases`, and the `defaults` that they start from.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chartwright::Values;
use chartwright::internal::{ValuesInternals, real_path};
use chartwright_yaml::fields::{Field, FieldError, Result};
use chartwright_yaml::{Document, Kind, LineIndex, TreeOptions, line_ends, utf8_form};

use super::{Defaults, Destination, Entry, FleetError, merge_keys};
use crate::{ReleaseSpec, ValuesLayer};

const SECTIONS: [&str; 2] = ["defaults", "releases"];
const KEYS: [&str; 13] = [
    "name",
    "output",
    "chart",
    "version",
    "repo",
    "namespace",
    "values",
    "set",
    "kubeVersion",
    "apiVersions",
    "includeCrds",
    "noHooks",
    "skipTests",
];

/// A release, or the `defaults` that releases start from.
#[derive(Clone, Default)]
struct Settings {
    spec: ReleaseSpec,
    /// Kept apart until the end, because every `set` comes after all `values`.
    set: Vec<Arc<ValuesLayer>>,
}

struct Reader<'a> {
    path: &'a Path,
    /// Shared by all inline values, whose origins point into it.
    text: Arc<[u8]>,
    lines: LineIndex<'a>,
    given: &'a Defaults,
    /// The line of the release that writes to each real path.
    outputs: HashMap<PathBuf, usize>,
}

pub(super) fn read(path: &Path, text: &[u8], given: &Defaults) -> Result<Vec<Entry>, FleetError> {
    let at_line = |line: usize, message: &dyn Display| {
        let message = format!("{}:{line}: {message}", path.display());
        FleetError(line_ends::explained(message, &utf8_form(text)))
    };
    let malformed = |error: chartwright_yaml::Error| {
        let help = error.help().map_or_else(String::new, |help| format!("; {help}"));
        at_line(error.line(), &format!("{}{help}", error.message()))
    };
    let mut documents = Document::parse_all(text, Default::default()).map_err(malformed)?;
    documents.retain(|document| !document.root().is_null());
    let Some(source) = documents.first().map(Document::source) else {
        let message = format!("{} is empty: it needs a list of `releases`", path.display());
        return Err(FleetError(message));
    };
    let (text, lines) = (source.as_bytes().into(), LineIndex::new(source));
    let mut reader = Reader { path, text, lines, given, outputs: HashMap::new() };
    let mut entries = Vec::new();
    for document in &documents {
        let read = reader.document(Field::root("", document.root()));
        entries.extend(read.map_err(|error| at_line(reader.line(error.span().start), &error))?);
    }
    Ok(entries)
}

impl Reader<'_> {
    fn document(&mut self, root: Field<'_>) -> Result<Vec<Entry>> {
        root.refuse_repeated_keys()?;
        merge_keys::refuse_overriding(root.node)?;
        let mut defaults = Settings::default();
        defaults.spec.namespace.clone_from(&self.given.namespace);
        let mut releases = root.named("releases");
        if root.node.kind() != Kind::List {
            let sections = root.fields()?;
            if let Some(unknown) = sections.unknown(&SECTIONS).first() {
                return Err(unknown.unknown_key(&SECTIONS));
            }
            if let Some(shared) = sections.optional("defaults", Field::fields)? {
                shared.entries.iter().try_for_each(|&field| self.set(&mut defaults, field))?;
            }
            releases = sections.required("releases")?;
        }
        releases.list(|release| self.entry(release, defaults.clone()))
    }

    fn entry(&mut self, release: Field<'_>, mut settings: Settings) -> Result<Entry> {
        let fields = release.fields()?;
        for &field in fields.entries.iter().filter(|it| !matches!(it.name, "name" | "output")) {
            self.set(&mut settings, field)?;
        }
        let Settings { mut spec, set } = settings;
        spec.values.extend(set);
        let Some(name) = fields.get("name").filter(|_| !spec.chart.reference.is_empty()) else {
            return Err(release.error("a release needs a `name` and a `chart`"));
        };
        spec.name = text(name)?;
        let destination = match fields.written("output") {
            Some(output) => self.named_destination(&text(output)?),
            None => self.default_destination(&spec).map_err(|message| release.error(message))?,
        };
        let line = self.line(release.offset());
        if let Some(path) = destination.path()
            && let Some(other) = self.outputs.insert(real_path(path), line)
        {
            let message = format!("the release on line {other} also writes to {}", path.display());
            return Err(release.error(message));
        }
        Ok(Entry { spec, line, destination })
    }

    fn set(&self, Settings { spec, set }: &mut Settings, field: Field<'_>) -> Result<()> {
        match field.name {
            "chart" => {
                let chart = Arc::make_mut(&mut spec.chart);
                chart.reference = text(field)?;
                chart.path = self.resolve(&chart.reference);
            }
            "version" => Arc::make_mut(&mut spec.chart).version = Some(text(field)?),
            "repo" => Arc::make_mut(&mut spec.chart).repository = Some(text(field)?),
            "namespace" => spec.namespace = Some(text(field)?),
            "values" => spec.values.extend(field.one_or_list(|it| self.values(it).map(Arc::new))?),
            "set" => set.extend(field.one_or_list(|it| Ok(ValuesLayer::Set(text(it)?).into()))?),
            "kubeVersion" => {
                spec.kube_version = Some(text(field)?.parse().map_err(|it| field.error(it))?);
            }
            "apiVersions" => spec.api_versions = field.one_or_list(text)?.into(),
            "includeCrds" => spec.include_crds = field.flag()?,
            "noHooks" => spec.no_hooks = field.flag()?,
            "skipTests" => spec.skip_tests = field.flag()?,
            name @ ("name" | "output") => {
                return Err(
                    field.error(format!("`{name}` belongs in a release, not in `defaults`"))
                );
            }
            _ => return Err(field.unknown_key(&KEYS)),
        }
        Ok(())
    }

    fn values(&self, field: Field<'_>) -> Result<ValuesLayer> {
        if field.node.kind() != Kind::Map {
            return Ok(match text(field)? {
                url if url.contains("://") => ValuesLayer::Url(url),
                path => ValuesLayer::File(self.resolve(&path)),
            });
        }
        let tree = field.node.to_tree(TreeOptions::new().source(0));
        let tree = tree.map_err(|error| field.error(error.message()))?;
        let values = Values::new().tree(self.path.display().to_string(), self.text.clone(), tree);
        values.map(ValuesLayer::Inline).map_err(|error| field.error(error))
    }

    fn named_destination(&self, output: &str) -> Destination {
        let (is_file, path) =
            (output.ends_with(".yaml") || output.ends_with(".yml"), self.resolve(output));
        if is_file { Destination::File(path) } else { Destination::Folder(path) }
    }

    fn default_destination(&self, spec: &ReleaseSpec) -> Result<Destination, String> {
        let Some(folder) = &self.given.output_folder else {
            return Ok(Destination::Caller);
        };
        let below = Path::new(spec.namespace.as_deref().unwrap_or("default")).join(&spec.name);
        if !below.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(format!("{} is not below the output folder", below.display()));
        }
        Ok(Destination::Folder(folder.join(below)))
    }

    /// A path of the batch file, which is relative to that file's folder.
    fn resolve(&self, path: &str) -> PathBuf {
        let joined = self.path.parent().unwrap_or(Path::new("")).join(path);
        let tidy: PathBuf = joined.components().filter(|part| *part != Component::CurDir).collect();
        if tidy.as_os_str().is_empty() { joined } else { tidy }
    }

    fn line(&self, offset: usize) -> usize {
        self.lines.position(offset).line
    }
}

/// Text that is not empty.
fn text(field: Field<'_>) -> Result<String> {
    match field.text()? {
        "" => Err(FieldError::new(field.node, format!("`{}` is empty", field.name))),
        text => Ok(text.to_owned()),
    }
}
