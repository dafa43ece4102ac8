//! Which symbolic links in a chart's folder are followed.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::{Error, ErrorKind, real_path};

const GIT: &str = ".git";
/// Hidden files that ordinary charts have and that hold no secret.
const TOOL_FILES: [&str; 6] =
    [".helmignore", ".gitignore", ".gitattributes", ".gitkeep", ".keep", ".editorconfig"];

/// How far a link may lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LinkPolicy {
    Chart,
    WorkTree,
    Anywhere,
}

/// A policy, applied to one chart's folder. All paths are real ones.
#[derive(Debug)]
pub(super) struct LinkRules {
    policy: LinkPolicy,
    chart: PathBuf,
    work_tree: OnceLock<Option<PathBuf>>,
}

/// Why a path may not be read.
#[derive(Clone, Debug)]
pub(super) enum Refusal {
    Confined,
    OutsideChart,
    OutsideWorkTree,
    Hidden(PathBuf),
}

impl LinkRules {
    pub fn new(policy: LinkPolicy, chart: PathBuf) -> Self {
        Self { policy, chart, work_tree: OnceLock::new() }
    }

    pub fn is_confined(&self) -> bool {
        self.policy == LinkPolicy::Chart
    }

    /// Judges where `path` leads from the real folder `start`, and what it passes on the way.
    pub fn refusal(&self, start: &Path, path: &Path) -> io::Result<Option<Refusal>> {
        if self.policy == LinkPolicy::Anywhere {
            return Ok(None);
        }
        let mut passed = None;
        real_path::walk(start, path, &mut |entry| {
            // An absolute path to the chart has to name the folders above it.
            if passed.is_none() && !self.chart.starts_with(entry) {
                passed = self.hidden_part(entry);
            }
        })?;
        let target = real_path::real_path(&start.join(path));
        let hidden = passed.or_else(|| self.hidden_part(&target));
        Ok(self.outside(&target).or(hidden.map(Refusal::Hidden)))
    }

    /// Judges an entry of a folder that a link led to.
    pub fn refusal_of_entry(&self, entry: &Path, is_file: bool) -> Option<Refusal> {
        let name = entry.file_name()?;
        let is_harmless = is_file && TOOL_FILES.iter().any(|known| name == *known);
        let matters = self.policy != LinkPolicy::Anywhere && is_hidden(name) && !is_harmless;
        (matters && !entry.starts_with(&self.chart)).then(|| Refusal::Hidden(name.into()))
    }

    /// Whether whoever wrote the chart could also have made a link in this folder.
    pub fn covers(&self, folder: &Path) -> bool {
        folder.starts_with(self.work_tree().unwrap_or(&self.chart))
    }

    /// Whether a `file://` dependency has to stay where a link may lead. Outside git nothing marks
    /// the project's extent, and a folder beside the chart is the usual place for a dependency.
    pub fn bounds_dependencies(&self) -> bool {
        self.policy == LinkPolicy::Chart || self.work_tree().is_some()
    }

    pub fn is_in_chart(&self, real: &Path) -> bool {
        real.starts_with(&self.chart)
    }

    fn outside(&self, target: &Path) -> Option<Refusal> {
        if target.starts_with(&self.chart) {
            return None;
        }
        match (self.policy, self.work_tree()) {
            (LinkPolicy::Chart, _) => Some(Refusal::Confined),
            (_, None) => Some(Refusal::OutsideChart),
            (_, Some(tree)) => (!target.starts_with(tree)).then_some(Refusal::OutsideWorkTree),
        }
    }

    /// A chart's hidden files are its own, except for git's folder, which may hold credentials.
    fn hidden_part(&self, entry: &Path) -> Option<PathBuf> {
        let part = match entry.strip_prefix(&self.chart) {
            Ok(inside) => inside.iter().find(|name| name.eq_ignore_ascii_case(GIT)),
            Err(_) => entry.strip_prefix(self.work_tree()?).ok()?.iter().find(|it| is_hidden(it)),
        };
        part.map(PathBuf::from)
    }

    fn work_tree(&self) -> Option<&Path> {
        let find = || self.chart.ancestors().find(|it| it.join(GIT).exists()).map(Path::to_owned);
        self.work_tree.get_or_init(find).as_deref()
    }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

impl Refusal {
    /// The error for the link that the user knows as `shown`.
    pub fn of_link(&self, shown: impl Display) -> Error {
        self.of(format_args!("{shown} is a symbolic link that"))
    }

    /// The error whose sentence starts with `subject`.
    pub fn of(&self, subject: impl Display) -> Error {
        let fault = match self {
            Self::Confined | Self::OutsideChart => "leaves the chart".to_owned(),
            Self::OutsideWorkTree => "leaves the chart and its git work tree".to_owned(),
            Self::Hidden(name) => format!("passes through the hidden `{}`", name.display()),
        };
        let help = match self {
            Self::Confined => "--confine-links allows only what is inside the chart's folder",
            _ => "if you trust the chart, allow this with --follow-links or `Loader::follow_links`",
        };
        Error::new(ErrorKind::Chart, format!("{subject} {fault}")).with_help(help)
    }
}
