//! Batch files: a list of releases, and its shards.

mod file;
mod folder;

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs};

use chartwright_yaml::terminal::escape_controls;

pub(crate) use self::file::read;
use crate::ReleaseSpec;

/// The releases of a batch file.
#[derive(Debug)]
pub struct Fleet {
    path: PathBuf,
    entries: Vec<Entry>,
    other_shards: Vec<Entry>,
}

/// What a release gets where the batch file gives nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Defaults {
    /// Its namespace.
    pub namespace: Option<String>,
    /// The folder below which it is written, as `NAMESPACE/NAME`.
    pub output_folder: Option<PathBuf>,
}

/// One release. It displays as `NAMESPACE/NAME`, or as its name alone.
#[derive(Debug)]
pub struct Entry {
    spec: ReleaseSpec,
    line: usize,
    destination: Destination,
}

/// Where the manifests of a release go.
#[derive(Debug)]
#[non_exhaustive]
pub enum Destination {
    /// To whoever runs the batch: the release has no `output`.
    Caller,
    /// To a file for each template in this folder.
    Folder(PathBuf),
    /// To this one file.
    File(PathBuf),
}

/// A batch file or a shard that cannot be read. The message has the file and the line.
#[derive(Debug)]
pub struct FleetError(String);

/// One of `N` parts of a fleet, written `I/N`.
///
/// `0/N` and `N/N` are the same part, so a matrix may count from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Fleet {
    /// Reads a batch file, whose paths are relative to its own folder.
    pub fn from_file(path: impl AsRef<Path>, defaults: &Defaults) -> Result<Self, FleetError> {
        let path = path.as_ref();
        let text = fs::read(path)
            .map_err(|error| FleetError(format!("cannot read {}: {error}", path.display())))?;
        Self::from_yaml(path, text, defaults)
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn from_yaml(
        path: impl AsRef<Path>,
        text: impl AsRef<[u8]>,
        defaults: &Defaults,
    ) -> Result<Self, FleetError> {
        let entries = read(path.as_ref(), text.as_ref(), defaults, None);
        let entries = entries.map_err(|problem| FleetError(problem.to_string()))?;
        Ok(Self { path: path.as_ref().to_owned(), entries, other_shards: Vec::new() })
    }

    /// Keeps every `N`th release, so that shards differ in size by at most one.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        for (is_kept, entry) in shard.pattern().zip(std::mem::take(&mut self.entries)) {
            if is_kept { &mut self.entries } else { &mut self.other_shards }.push(entry);
        }
        self
    }

    /// The releases, in the file's order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Those, and the releases that [`shard`](Self::shard) has left out.
    pub fn entries_of_all_shards(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(&self.other_shards)
    }

    /// The path of the batch file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Entry {
    /// The release's name.
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// Its namespace, if one was given.
    pub fn namespace(&self) -> Option<&str> {
        self.spec.namespace.as_deref()
    }

    /// The line of the batch file on which it starts.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Its chart, values and settings, with those of `defaults`.
    pub fn spec(&self) -> &ReleaseSpec {
        &self.spec
    }

    /// Where its manifests go.
    pub fn destination(&self) -> &Destination {
        &self.destination
    }
}

impl Destination {
    /// For a release that names none. `group` is the folder of its cluster or environment.
    fn by_default(defaults: &Defaults, group: &str, spec: &ReleaseSpec) -> Result<Self, String> {
        let Some(folder) = &defaults.output_folder else { return Ok(Self::Caller) };
        let namespace = spec.namespace.as_deref().unwrap_or("default");
        let below = PathBuf::from_iter([group, namespace, &spec.name]);
        if !below.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(format!("{} is not below the output folder", below.display()));
        }
        Ok(Self::Folder(folder.join(below)))
    }

    /// The folder or the file.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Caller => None,
            Self::Folder(path) | Self::File(path) => Some(path),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(f)
    }
}

impl Shard {
    /// For each item of a list, whether it is in this part.
    pub fn pattern(self) -> impl Iterator<Item = bool> {
        (1..).map(move |number: usize| number % self.count == self.index % self.count)
    }
}

impl FromStr for Shard {
    type Err = FleetError;

    fn from_str(text: &str) -> Result<Self, FleetError> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if count > 0 && index <= count => Ok(Self { index, count }),
            _ => Err(FleetError("a shard is I/N, such as 2/5, with I at most N".into())),
        }
    }
}

impl fmt::Display for FleetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&self.0))
    }
}

impl std::error::Error for FleetError {}
