//! `chartwright.yaml`.
//!
//! The file may be a stranger's. So no key names a program or loosens a limit, and every path goes
//! through [`Bounds`].

mod environment;
mod levels;
mod patterns;
mod read;
mod sources;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use chartwright::HelmVersion;
use chartwright::internal::Overlay;

pub(crate) use self::environment::{CHART, EnvironmentValues, NAME};
pub use self::environment::{Environment, NamedFile, Target};
pub use self::levels::{Level, LevelSetting};
pub use self::patterns::Patterns;
pub(crate) use self::read::known_fields;
pub use self::sources::{Cluster, Label};
use crate::baseline::Baseline;
use crate::paths::{Bounds, absolute, is_work_tree, openable, tidy};
use crate::yaml_file::YamlFile;
use crate::{Place, Problem, ReleaseSpec};

/// To pass over one of these would check the repository without its settings, in silence.
const OTHER_SPELLINGS: [&str; 3] = ["chartwright.yml", ".chartwright.yaml", ".chartwright.yml"];

/// The settings of a repository. Their paths are as the user would open them from the working
/// folder, which is the empty path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The file that they were read from, if there is one.
    pub file: Option<PathBuf>,
    /// The folder of that file, or else [`repository`](Self::repository).
    pub root: PathBuf,
    /// The git work tree. Outside git, the folder of the file, or else the one that was searched.
    pub repository: PathBuf,
    /// What the repository's files may name.
    pub bounds: Bounds,
    /// `helmVersion`.
    pub helm_version: Option<HelmVersion>,
    /// `baseline`: the file of old findings, which need not exist.
    pub baseline: PathBuf,
    /// `denyWarnings`.
    pub deny_warnings: bool,
    /// The cluster of the releases that are in no environment.
    pub target: Target,
    /// `levels`, then `overrides`. The last that fits a finding counts.
    pub levels: Vec<LevelSetting>,
    /// `environments`.
    pub environments: Vec<Environment>,
    /// `sources`: URLs, each with the folder that stands for it.
    pub sources: Vec<(String, PathBuf)>,
    /// `clusters`: those that Argo CD knows.
    pub clusters: Vec<Cluster>,
    pub(crate) include: Option<Patterns>,
    pub(crate) exclude: Option<Patterns>,
    /// Without the values of their environments.
    pub(crate) releases: Vec<ReleaseSpec>,
    pub(crate) batch_files: Vec<NamedFile>,
}

impl Settings {
    /// The name of the file.
    pub const FILE: &str = "chartwright.yaml";

    /// Reads the nearest file in or above `folder`, up to the top of its git work tree. Without
    /// one, the settings are the defaults.
    pub fn find(folder: &Path) -> Result<Self, Problem> {
        Self::find_with(folder, None, &Overlay::default())
    }

    /// The same with unsaved texts, or for a `repository` that has no `.git`, such as a copy.
    pub fn find_with(
        folder: &Path,
        repository: Option<&Path>,
        overlay: &Overlay,
    ) -> Result<Self, Problem> {
        let given = repository.map(absolute);
        let (mut root, mut top) = (None, None);
        let mut up = folder.to_owned();
        for above in absolute(folder).ancestors() {
            let file = above.join(Self::FILE);
            if root.is_none() && (file.symlink_metadata().is_ok() || overlay.get(&file).is_some()) {
                root = Some(spelt_like(&up, above));
            }
            if root.is_none()
                && let Some(name) = OTHER_SPELLINGS.iter().find(|it| above.join(it).is_file())
            {
                let place = Place { file: spelt_like(&up, above).join(name), line: 1, column: 1 };
                let message = format!("this file is not read: name it `{}`", Self::FILE);
                return Err(Problem::at(place, message));
            }
            if given.as_ref().map_or_else(|| is_work_tree(above), |given| given == above) {
                top = Some(spelt_like(&up, above));
                break;
            }
            up.push("..");
        }
        let repository = top.or(root.clone()).unwrap_or_else(|| outside_git(folder));
        let Some(root) = root else { return Ok(Self::new(repository.clone(), repository)) };
        let path = root.join(Self::FILE);
        let settings = Self::new(root, repository);
        let text = settings.read_file(&path, overlay).map_err(Problem::general)?;
        settings.with_text(path, &text)
    }

    /// The defaults, for a repository whose file is not to be read.
    pub fn without_file(repository: &Path) -> Self {
        Self::new(repository.to_owned(), repository.to_owned())
    }

    fn new(root: PathBuf, repository: PathBuf) -> Self {
        Self {
            file: None,
            bounds: Bounds::new(&repository, &root),
            baseline: root.join(Baseline::FILE),
            root,
            repository,
            helm_version: None,
            deny_warnings: false,
            target: Target::default(),
            levels: Vec::new(),
            environments: Vec::new(),
            sources: Vec::new(),
            clusters: Vec::new(),
            include: None,
            exclude: None,
            releases: Vec::new(),
            batch_files: Vec::new(),
        }
    }

    fn with_text(mut self, path: PathBuf, text: &[u8]) -> Result<Self, Problem> {
        let (bounds, mut is_first) = (self.bounds.clone(), true);
        YamlFile::read(&path, text, Some(&bounds), |file, root| {
            match std::mem::take(&mut is_first) {
                true => self.read_document(file, root),
                false => Err(root.error("the settings are one document: remove the `---` above")),
            }
        })?;
        Ok(Self { file: Some(path), ..self })
    }

    /// The content of a regular file of the repository, or why it cannot or may not be read.
    pub fn read_file(&self, path: &Path, overlay: &Overlay) -> Result<Vec<u8>, String> {
        self.bounds.check(path)?;
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(format!("{} is not a regular file", path.display()));
        }
        overlay.read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
    }

    /// `path` as it is spelt from [`root`](Self::root), if it is below that.
    pub fn below_root(&self, path: &Path) -> Option<PathBuf> {
        absolute(path).strip_prefix(absolute(&self.root)).ok().map(Path::to_owned)
    }

    /// Whether `include` and `exclude` let this file be found.
    pub fn includes(&self, file: &Path) -> bool {
        self.include.as_ref().is_none_or(|it| it.matches(file))
            && !self.exclude.as_ref().is_some_and(|it| it.matches(file))
    }

    /// The environment that a release names, or that has the name of its cluster's folder.
    pub fn environment_of(&self, spec: &ReleaseSpec) -> Option<&Environment> {
        self.environment_named(spec.environment.as_deref().or(spec.cluster.as_deref())?)
    }

    /// The environment whose name is this cluster's, or the last part of it.
    pub fn environment_named(&self, cluster: &str) -> Option<&Environment> {
        let named = |name: &str| self.environments.iter().find(|it| *it.name == *name);
        named(cluster).or_else(|| named(cluster.rsplit('/').next()?))
    }
}

/// The folder `above`, by the relative path `up` unless a link on the way leads elsewhere.
fn spelt_like(up: &Path, above: &Path) -> PathBuf {
    let short = tidy(up);
    if absolute(&short) == above { short } else { above.to_owned() }
}

/// Nothing marks a repository's extent, so it is the working folder if that holds `folder`.
fn outside_git(folder: &Path) -> PathBuf {
    let is_below = folder.is_relative() && !tidy(folder).starts_with("..");
    let is_inside = is_below && Bounds::new("".as_ref(), "".as_ref()).check(folder).is_ok();
    if is_inside { PathBuf::new() } else { tidy(openable(folder)) }
}
