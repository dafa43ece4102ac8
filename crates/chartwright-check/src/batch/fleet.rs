//! A list of releases, and its shards.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, fs};

use chartwright::{KubeVersion, Values};

/// The releases of a batch file.
#[derive(Debug)]
pub struct Fleet {
    entries: Vec<Entry>,
}

/// What holds for a release about which the batch file is silent.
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
    pub(super) name: String,
    pub(super) line: usize,
    pub(super) settings: Settings,
    pub(super) destination: Destination,
}

/// What a release can inherit from `defaults`. What is inherited is shared, not copied.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    pub chart: Arc<ChartSource>,
    pub namespace: Option<String>,
    pub values: Vec<Arc<ValuesSource>>,
    pub set: Vec<Arc<str>>,
    pub kube_version: Option<KubeVersion>,
    pub api_versions: Arc<[String]>,
    pub include_crds: bool,
    pub no_hooks: bool,
    pub skip_tests: bool,
}

/// Which chart a release is of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ChartSource {
    /// `chart`, as written.
    pub reference: String,
    /// Where that is, if it names a folder or an archive.
    pub path: PathBuf,
    /// `version`, for a remote chart.
    pub version: Option<String>,
    /// `repo`: the URL of the repository that has the chart.
    pub repository: Option<String>,
}

#[derive(Debug)]
pub(super) enum ValuesSource {
    File(PathBuf),
    Url(String),
    Inline(Values),
}

#[derive(Debug)]
pub(super) enum Destination {
    Caller,
    Folder(PathBuf),
    File(PathBuf),
}

/// A batch file or a shard that cannot be read. The message has the file and the line.
#[derive(Debug)]
pub struct FleetError(pub(super) String);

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
        let entries = super::file::read(path.as_ref(), text.as_ref(), defaults)?;
        Ok(Self { entries })
    }

    /// Keeps every `N`th release, so that shards differ in size by at most one.
    #[must_use]
    pub fn shard(self, Shard { index, count }: Shard) -> Self {
        let numbered = (1..).zip(self.entries);
        let kept = numbered.filter(|(number, _)| number % count == index % count);
        Self { entries: kept.map(|(_, entry)| entry).collect() }
    }

    /// The releases, in the file's order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}

impl Entry {
    /// The release's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its namespace, if one was given.
    pub fn namespace(&self) -> Option<&str> {
        self.settings.namespace.as_deref()
    }

    /// The line of the batch file on which it starts.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace() {
            Some(namespace) => write!(f, "{namespace}/{}", self.name),
            None => f.write_str(&self.name),
        }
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
        f.write_str(&self.0)
    }
}

impl std::error::Error for FleetError {}
