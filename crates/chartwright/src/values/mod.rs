//! The values that a user lays over a chart's own.

mod assign;
pub(crate) mod document;
mod flag_wording;
mod merged;
mod reuse;
mod serialized;
mod set_flag;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs, io};

use chartwright_template::internal::RenderingDifferences;
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::secrets::{SecretRanges, mask_url};
use chartwright_yaml::{ReadOptions, Tree, TreeData, TreeMap, TreeOptions, utf8_form};

use self::assign::Assigner;
use self::flag_wording::{first_key, looks_like_path};
pub use self::merged::MergedValues;
use self::set_flag::{Reader, Syntax};
use crate::source::FIRST_VALUES_SOURCE;
use crate::{Error, ErrorKind, HelmVersion, Limits, Result, Source, SourceKind};

/// The user's values: files and flags, each laid over those before it.
///
/// Helm applies its flags by kind, in the order of the methods here: [`file`](Self::file),
/// [`set_json`](Self::set_json), [`set`](Self::set), [`set_string`](Self::set_string),
/// [`set_file`](Self::set_file), [`set_literal`](Self::set_literal). A clone is cheap.
///
/// ```
/// use chartwright::Values;
///
/// let values = Values::from_yaml("server: {replicas: 3, zone: a}")?.set("server.replicas=1")?;
/// assert_eq!(values.get("server.replicas").and_then(|value| value.as_i64()), Some(1));
/// # Ok::<(), chartwright::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Values {
    map: Arc<TreeMap>,
    sources: Vec<Arc<Source>>,
    helm: HelmVersion,
    read_options: ReadOptions,
    /// The files that the two Helms may read differently, each with the one that it was read as.
    ambiguous: Vec<(Arc<Source>, HelmVersion)>,
    /// What stands in the place of the root chart's `values.yaml`, as under `--reuse-values`.
    defaults: Option<Arc<TreeMap>>,
}

impl Values {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// The values in a YAML file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::new().file(path)
    }

    /// The values in YAML text.
    pub fn from_yaml(text: impl AsRef<[u8]>) -> Result<Self> {
        Self::new().yaml("values", text)
    }

    /// Reads what is added from now on as that Helm does, rather than as Helm 4 does.
    pub fn helm_version(mut self, helm: HelmVersion) -> Self {
        self.helm = helm;
        self
    }

    /// Reads the files that are added from now on within these limits, rather than the default ones.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.read_options = ReadOptions::new().max_depth(limits.data_depth);
        self
    }

    /// Adds a YAML file, as `-f` does: maps merge, and anything else replaces what was there.
    pub fn file(self, path: impl AsRef<Path>) -> Result<Self> {
        let shown = path.as_ref().display().to_string();
        let text = fs::read(&path).map_err(|cause| Error::io("read", &shown, cause))?;
        self.yaml(shown, text)
    }

    /// Adds YAML text, which messages call `name`.
    pub fn yaml(mut self, name: impl Into<String>, text: impl AsRef<[u8]>) -> Result<Self> {
        let text = &*utf8_form(text.as_ref());
        let (number, source) = self.add_source(SourceKind::Values, name.into(), text);
        let map = document::read(&source, number, self.helm, self.read_options)?;
        overlay(Arc::make_mut(&mut self.map), map);
        if !text.ends_with(b"\n") || memchr::memmem::find(text, b"---").is_some() {
            self.ambiguous.push((source, self.helm));
        }
        Ok(self)
    }

    pub(crate) fn tree(
        self,
        name: impl Into<String>,
        text: impl Into<Arc<[u8]>>,
        mut tree: Tree,
    ) -> Result<Self> {
        renumber([&mut tree], |_| 0);
        self.tree_of_files(vec![(name.into(), text.into())], tree)
    }

    pub(crate) fn tree_of_files(
        mut self,
        files: Vec<(String, Arc<[u8]>)>,
        mut tree: Tree,
    ) -> Result<Self> {
        let first = FIRST_VALUES_SOURCE + self.sources.len() as u32;
        for (name, text) in files {
            self.add_source(SourceKind::Values, name, text);
        }
        renumber([&mut tree], |index| first + index);
        match tree.data {
            TreeData::Map(map) => overlay(Arc::make_mut(&mut self.map), *map),
            TreeData::Null => {}
            _ => {
                let message = format!("values must be a map, not {}", tree.describe());
                return Err(Error::new(ErrorKind::Values, message));
            }
        }
        Ok(self)
    }

    /// Applies `--set-json`: `a.b=[1,2],c={"d":null}`, or in Helm 4 one whole object.
    pub fn set_json(mut self, assignments: &str) -> Result<Self> {
        const FLAG: &str = "--set-json";
        if !(self.helm.sets_json_objects() && assignments.trim_start().starts_with('{')) {
            return self.assign(FLAG, assignments, Syntax::Json);
        }
        let (number, _) = self.add_source(SourceKind::Flag, FLAG.into(), assignments.as_bytes());
        let tree = Tree::from_json(assignments, TreeOptions::new().source(number))
            .map_err(|fault| Error::new(ErrorKind::Values, format!("{FLAG}: {fault}")))?;
        if let TreeData::Map(map) = tree.data {
            overlay(Arc::make_mut(&mut self.map), *map);
        }
        Ok(self)
    }

    /// Applies `--set`: `a.b[0]=1,c={x,y}`. Booleans, null and integers are recognised.
    pub fn set(self, assignments: &str) -> Result<Self> {
        self.assign("--set", assignments, Syntax::Typed)
    }

    /// Applies `--set-string`: like [`set`](Self::set), but every value is text.
    pub fn set_string(self, assignments: &str) -> Result<Self> {
        self.assign("--set-string", assignments, Syntax::Text)
    }

    /// Applies `--set-file`: like [`set`](Self::set), but every value names a file to take it from.
    pub fn set_file(self, assignments: &str) -> Result<Self> {
        self.set_file_with(assignments, |path| fs::read(path))
    }

    /// Applies `--set-file` with the caller's way to read a file.
    pub fn set_file_with(
        self,
        assignments: &str,
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let sets_secret = SecretRanges::in_flag(assignments.as_bytes()).overlaps(0..usize::MAX);
        let mut read = |path: &str| {
            read(path).map_err(|cause| match sets_secret && !looks_like_path(path) {
                true => format!("cannot read the file that it names: {cause}"),
                false => format!("cannot read {}: {cause}", mask_url(path)),
            })
        };
        self.assign("--set-file", assignments, Syntax::File(&mut read))
    }

    /// Applies `--set-literal`: one assignment, whose value is all that follows the first `=`.
    pub fn set_literal(self, assignment: &str) -> Result<Self> {
        self.assign("--set-literal", assignment, Syntax::Literal)
    }

    /// Adds other values, as if they were one more file.
    pub fn merge(mut self, other: Self) -> Self {
        let mut map = Arc::unwrap_or_clone(other.map);
        let shift = self.sources.len() as u32;
        renumber(map.values_mut(), |source| source + shift);
        if let Some(mut defaults) = other.defaults {
            renumber(Arc::make_mut(&mut defaults).values_mut(), |source| source + shift);
            self.defaults = Some(defaults);
        }
        self.sources.extend(other.sources);
        self.ambiguous.extend(other.ambiguous);
        overlay(Arc::make_mut(&mut self.map), map);
        self
    }

    /// The value at a path of keys with dots between them.
    pub fn get(&self, path: &str) -> Option<&Tree> {
        let mut keys = path.split('.');
        self.map.get(keys.next()?)?.get_path(keys)
    }

    pub(crate) fn as_map(&self) -> &TreeMap {
        &self.map
    }

    /// Each value at any depth that a file gives, with that file.
    pub(crate) fn in_files(&self) -> Vec<(&Tree, &Source)> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.map.values()));
        while let Some(value) = pending.pop() {
            pending.extend(value.entries().map(|(_, it)| it));
            pending.extend(value.as_list().unwrap_or_default());
            let position = value.origin.source.checked_sub(FIRST_VALUES_SOURCE);
            let source = position.and_then(|it| self.sources.get(it as usize));
            let file = source.filter(|it| it.kind() == SourceKind::Values);
            found.extend(file.map(|file| (value, &**file)));
        }
        found
    }

    pub(crate) fn sources(&self) -> &[Arc<Source>] {
        &self.sources
    }

    /// Fails if `helm` would have made other values of a file that was read as another Helm reads it.
    pub(crate) fn check_read_as(&self, helm: HelmVersion) -> Result<()> {
        for (source, read_as) in self.ambiguous.iter().filter(|(_, read_as)| *read_as != helm) {
            let read = |helm| document::read(source, 0, helm, self.read_options);
            if read(*read_as)? != read(helm)? {
                let message = format!(
                    "{} was read for Helm {}, and means something else to Helm {}",
                    source.path(),
                    read_as.full_version(),
                    helm.full_version(),
                );
                return Err(Error::new(ErrorKind::Values, message)
                    .with_help("call `Values::helm_version` before adding it"));
            }
        }
        Ok(())
    }

    fn assign<'a>(mut self, flag: &str, text: &'a str, syntax: Syntax<'a>) -> Result<Self> {
        let (number, _) = self.add_source(SourceKind::Flag, flag.into(), text.as_bytes());
        let mut reader = Reader::new(text, number, syntax, self.helm);
        let (root, mut assigner) = (Arc::make_mut(&mut self.map), Assigner::default());
        let mut assign_all = || {
            while let Some(assignment) = reader.next_assignment()? {
                assigner.assign(root, assignment)?;
            }
            Ok(())
        };
        // A flag often carries a secret, so the message counts characters and quotes no value.
        assign_all().map_err(|fault: String| {
            let (key, column) = (first_key(text), reader.column());
            Error::new(
                ErrorKind::Values,
                format!("{flag} {key:.80}…, at character {column}: {fault}"),
            )
        })?;
        Ok(self)
    }

    fn add_source(
        &mut self,
        kind: SourceKind,
        path: String,
        text: impl Into<Arc<[u8]>>,
    ) -> (u32, Arc<Source>) {
        let source = Arc::new(Source::new(kind, path, text.into()));
        self.sources.push(source.clone());
        (FIRST_VALUES_SOURCE + self.sources.len() as u32 - 1, source)
    }
}

/// Names the sources and leaves the values out, since they may be secrets.
impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Values").field(&self.sources).finish()
    }
}

/// Lays one file over another: two maps merge, and otherwise the upper value wins, a null too.
fn overlay(lower: &mut TreeMap, upper: TreeMap) {
    if lower.is_empty() {
        *lower = upper;
        return;
    }
    for (key, tree) in upper {
        match (lower.get_mut(&key).and_then(Tree::as_map_mut), tree.data) {
            (Some(inner), TreeData::Map(map)) => overlay(inner, *map),
            (_, data) => drop(lower.insert(key, Tree { data, ..tree })),
        }
    }
}

fn renumber<'t>(trees: impl IntoIterator<Item = &'t mut Tree>, new_number: impl Fn(u32) -> u32) {
    each_node(trees, |Tree { origin, .. }| {
        if !origin.is_none() {
            origin.source = new_number(origin.source);
        }
    });
}

fn each_node<'t>(trees: impl IntoIterator<Item = &'t mut Tree>, mut change: impl FnMut(&mut Tree)) {
    let mut pending = Vec::from_iter(trees);
    while let Some(tree) = pending.pop() {
        change(tree);
        match &mut tree.data {
            TreeData::List(items) => pending.extend(items),
            TreeData::Map(map) => pending.extend(map.values_mut()),
            _ => {}
        }
    }
}
