//! Reads a batch file: `releases`, and the `defaults` that they start from.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chartwright::Values;
use chartwright_yaml::{Document, Kind, LineIndex, Node, TreeOptions, utf8_form};

use super::fleet::{Defaults, Destination, Entry, FleetError, Settings, ValuesSource};
use chartwright_kube::line_ends;

const SETTINGS: &str = "chart, version, repo, namespace, values, set, kubeVersion, apiVersions, includeCrds, noHooks, skipTests";

type Result<T> = std::result::Result<T, FleetError>;

struct Reader<'a> {
    path: &'a Path,
    /// Shared by all inline values, whose origins point into it.
    text: Arc<[u8]>,
    lines: LineIndex<'a>,
    given: &'a Defaults,
    /// The line of the release that writes to each path.
    outputs: HashMap<PathBuf, usize>,
}

pub(super) fn read(path: &Path, text: &[u8], given: &Defaults) -> Result<Vec<Entry>> {
    let malformed = |error: chartwright_yaml::Error| {
        let help = error.help().map_or_else(String::new, |help| format!("; {help}"));
        at_line(path, error.line(), format!("{}{help}", error.message()), &utf8_form(text))
    };
    let documents = Document::parse_all(text, Default::default()).map_err(malformed)?;
    let source = documents.first().map_or("", |first| first.source());
    let mut entries = Vec::new();
    let mut reader = Reader {
        path,
        text: source.as_bytes().into(),
        lines: LineIndex::new(source),
        given,
        outputs: HashMap::new(),
    };
    for document in documents.iter().filter(|document| !document.root().is_null()) {
        let (defaults, releases) = reader.sections(document.root())?;
        entries.reserve_exact(releases.len());
        for release in releases.items() {
            entries.push(reader.entry(release, &defaults)?);
        }
    }
    if documents.iter().all(|document| document.root().is_null()) {
        return Err(FleetError(format!(
            "{} is empty: it needs a list of `releases`",
            path.display()
        )));
    }
    Ok(entries)
}

impl Reader<'_> {
    fn sections<'d>(&self, root: Node<'d>) -> Result<(Settings, Node<'d>)> {
        let mut defaults =
            Settings { namespace: self.given.namespace.clone(), ..Settings::default() };
        if let Some(stray) =
            root.entries().find(|entry| !matches!(&*entry.name(), "defaults" | "releases"))
        {
            return Err(self.fault(
                stray.key,
                format!("unknown key `{}`; expected defaults or releases", stray.name()),
            ));
        }
        let shared = root.get("defaults").filter(|node| !node.is_null());
        if let Some(other) = shared.filter(|node| node.kind() != Kind::Map) {
            return Err(self.fault(other, "expected a map"));
        }
        for entry in shared.into_iter().flat_map(Node::entries) {
            self.set(&mut defaults, entry)?;
        }
        let releases = root.get("releases").unwrap_or(root);
        match releases.kind() {
            Kind::List => Ok((defaults, releases)),
            _ => Err(self.fault(releases, "expected a list of `releases`")),
        }
    }

    fn entry(&mut self, node: Node<'_>, defaults: &Settings) -> Result<Entry> {
        let mut settings = defaults.clone();
        for entry in node.entries().filter(|entry| !matches!(&*entry.name(), "name" | "output")) {
            self.set(&mut settings, entry)?;
        }
        let Some(name) = node.get("name").filter(|_| !settings.chart.reference.is_empty()) else {
            return Err(self.fault(node, "a release needs a `name` and a `chart`"));
        };
        let (name, line) = (self.text(name)?, self.line(node));
        let destination = self.destination(node, &name, settings.namespace.as_deref())?;
        if let Destination::Folder(path) | Destination::File(path) = &destination
            && let Some(other) = self.outputs.insert(path.clone(), line)
        {
            return Err(self.fault(
                node,
                format!("the release on line {other} also writes to {}", path.display()),
            ));
        }
        Ok(Entry { name, line, settings, destination })
    }

    fn set(&self, settings: &mut Settings, entry: chartwright_yaml::Entry<'_>) -> Result<()> {
        let node = entry.value;
        match &*entry.name() {
            "chart" => {
                let chart = Arc::make_mut(&mut settings.chart);
                chart.reference = self.text(node)?;
                chart.path = self.resolve(&chart.reference);
            }
            "version" => Arc::make_mut(&mut settings.chart).version = Some(self.text(node)?),
            "repo" => Arc::make_mut(&mut settings.chart).repository = Some(self.text(node)?),
            "namespace" => settings.namespace = Some(self.text(node)?),
            "values" => settings.values.extend(each(node, |item| self.values(item).map(Arc::new))?),
            "set" => settings.set.extend(each(node, |item| self.text(item).map(Arc::from))?),
            "kubeVersion" => {
                let version = self.text(node)?.parse();
                settings.kube_version = Some(version.map_err(|error| self.fault(node, error))?);
            }
            "apiVersions" => settings.api_versions = each(node, |item| self.text(item))?.into(),
            "includeCrds" => settings.include_crds = self.flag(node)?,
            "noHooks" => settings.no_hooks = self.flag(node)?,
            "skipTests" => settings.skip_tests = self.flag(node)?,
            other => {
                let message = format!(
                    "unknown key `{other}`; expected {SETTINGS} or, in a release, name or output"
                );
                return Err(self.fault(entry.key, message));
            }
        }
        Ok(())
    }

    fn values(&self, node: Node<'_>) -> Result<ValuesSource> {
        if node.kind() != Kind::Map {
            return Ok(match self.text(node)? {
                url if url.contains("://") => ValuesSource::Url(url),
                path => ValuesSource::File(self.resolve(&path)),
            });
        }
        let name = self.path.display().to_string();
        let tree = node
            .to_tree(TreeOptions::new().source(0))
            .map_err(|error| self.fault(node, error.message()))?;
        let values = Values::new()
            .tree(name, self.text.clone(), tree)
            .map_err(|error| self.fault(node, error))?;
        Ok(ValuesSource::Inline(values))
    }

    fn destination(
        &self,
        release: Node<'_>,
        name: &str,
        namespace: Option<&str>,
    ) -> Result<Destination> {
        if let Some(output) = release.get("output") {
            let output = self.text(output)?;
            let is_file = output.ends_with(".yaml") || output.ends_with(".yml");
            let path = self.resolve(&output);
            return Ok(if is_file { Destination::File(path) } else { Destination::Folder(path) });
        }
        let Some(folder) = &self.given.output_folder else {
            return Ok(Destination::Caller);
        };
        let below = Path::new(namespace.unwrap_or("default")).join(name);
        if !below.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(
                self.fault(release, format!("{} is not below the output folder", below.display()))
            );
        }
        Ok(Destination::Folder(folder.join(below)))
    }

    fn resolve(&self, path: &str) -> PathBuf {
        let joined = self.path.parent().unwrap_or(Path::new("")).join(path);
        let tidy: PathBuf = joined.components().filter(|part| *part != Component::CurDir).collect();
        if tidy.as_os_str().is_empty() { joined } else { tidy }
    }

    /// As written, so that the version 1.30 keeps its zero.
    fn text(&self, node: Node<'_>) -> Result<String> {
        let text = node.text().filter(|text| !text.is_empty() && !node.is_null());
        text.map(String::from).ok_or_else(|| self.fault(node, "expected text"))
    }

    fn flag(&self, node: Node<'_>) -> Result<bool> {
        node.as_bool().ok_or_else(|| self.fault(node, "expected true or false"))
    }

    fn line(&self, node: Node<'_>) -> usize {
        self.lines.position(node.offset()).line
    }

    fn fault(&self, node: Node<'_>, message: impl Display) -> FleetError {
        at_line(self.path, self.line(node), message, &self.text)
    }
}

fn at_line(path: &Path, line: usize, message: impl Display, text: &[u8]) -> FleetError {
    FleetError(line_ends::explained(format!("{}:{line}: {message}", path.display()), text))
}

/// Reads the items of a list, or the one value that stands in its place.
fn each<T>(node: Node<'_>, read: impl Fn(Node<'_>) -> Result<T>) -> Result<Vec<T>> {
    match node.kind() {
        Kind::List => node.items().map(read).collect(),
        _ if node.is_null() => Ok(Vec::new()),
        _ => Ok(vec![read(node)?]),
    }
}
