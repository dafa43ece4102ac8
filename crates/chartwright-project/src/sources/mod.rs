//! Where the files of a source are: in this repository, in a folder that the settings name, or
//! in the cache.

mod address;
mod remote;
mod tree;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use self::address::{identity, name_in};
pub use self::remote::{GitRevision, GitSource, OciSource};
pub use self::tree::{LeavesRepository, Tree};
use crate::{ChartSource, Failure, Inputs};

/// The sources that one repository's objects name. Each is fetched once, also among threads.
#[derive(Debug)]
pub struct Sources {
    root: PathBuf,
    remotes: Vec<String>,
    adopted: Mutex<HashSet<String>>,
    mapped: HashMap<String, PathBuf>,
    fetched: Mutex<HashMap<Remote, Fetched>>,
}

type Fetched = Arc<OnceLock<Result<Tree, Failure>>>;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Remote {
    Own(GitRevision),
    Git(GitSource),
    Oci(OciSource),
}

impl Sources {
    /// For the repository at `root`. `mapped` pairs URLs with the folders that stand for them;
    /// of two for one URL, the later counts.
    pub fn new(root: &Path, mapped: &[(String, PathBuf)]) -> Self {
        Self {
            root: root.to_owned(),
            remotes: address::remotes(root).iter().map(|url| identity(url)).collect(),
            adopted: Mutex::default(),
            mapped: mapped.iter().map(|(url, path)| (identity(url), path.clone())).collect(),
            fetched: Mutex::default(),
        }
    }

    /// The repository itself, as it is now.
    pub fn own(&self) -> Tree {
        Tree { is_own: true, ..Tree::at(&self.root) }
    }

    /// Takes `url` for a name of the repository itself from now on.
    pub fn adopt(&self, url: &str) {
        self.adopted.lock().unwrap_or_else(PoisonError::into_inner).insert(identity(url));
    }

    /// Adopts a URL whose `path` is here too, if this may be a fork or a copy of it: a remote has
    /// the same name, or there is no remote.
    pub fn adopt_if_copy(&self, url: &str, path: &str) {
        let wanted = identity(url);
        let has_name = self.remotes.iter().any(|remote| name_in(remote) == name_in(&wanted));
        let is_below_root = !path.trim_matches(['.', '/']).is_empty();
        let is_here = || self.own().join(&self.root, path).is_ok_and(|path| path.exists());
        if (has_name || self.remotes.is_empty()) && is_below_root && is_here() {
            self.adopt(url);
        }
    }

    /// The folder that the settings give for a URL, or for another name of a source.
    pub fn mapped(&self, name: &str) -> Option<Tree> {
        let folder = self.mapped.get(&identity(name))?;
        let is_root = folder.components().eq(self.root.components());
        Some(if is_root { self.own() } else { Tree::at(folder) })
    }

    /// The files of a git repository. Any branch of the repository itself stands for the files at
    /// hand, so that a change is judged as it will be once it is merged.
    pub fn git(&self, source: &GitSource, inputs: &dyn Inputs) -> Result<Tree, Failure> {
        if let Some(tree) = self.mapped(&source.url) {
            return Ok(tree);
        }
        if !self.is_own(&source.url) {
            return self.once(Remote::Git(source.clone()), || inputs.git(source).map(Tree::at));
        }
        let revision = &source.revision;
        if !revision.is_release() {
            return Ok(self.own());
        }
        self.once(Remote::Own(revision.clone()), || {
            let missing_revision = Some(revision.as_str().to_owned());
            let tree = inputs.own_revision(&self.root, revision).map(Tree::at);
            Ok(tree.unwrap_or_else(|| Tree { missing_revision, ..self.own() }))
        })
    }

    /// The files of an artifact in a registry.
    pub fn artifact(&self, source: &OciSource, inputs: &dyn Inputs) -> Result<Tree, Failure> {
        match self.mapped(&source.url) {
            Some(tree) => Ok(tree),
            None => {
                self.once(Remote::Oci(source.clone()), || inputs.artifact(source).map(Tree::at))
            }
        }
    }

    /// The same chart, but in its folder if the settings map its URL or one above it.
    pub fn chart(&self, source: ChartSource) -> ChartSource {
        let url = match &source.repository {
            Some(repository) => {
                format!("{}/{}", repository.trim_end_matches('/'), source.reference)
            }
            None if source.artifact.is_some() => source.reference.clone(),
            None => return source,
        };
        let url = identity(&url);
        let mut ends = url.match_indices('/').map(|(at, _)| at).chain([url.len()]).rev();
        let found = ends.find_map(|end| Some((self.mapped.get(&url[..end])?, &url[end..])));
        let Some((folder, rest)) = found else {
            return source;
        };
        let rest = rest.trim_start_matches('/');
        let archive = format!("{rest}-{}.tgz", source.version.as_deref().unwrap_or_default());
        let tree = Tree::at(folder);
        let candidates = [&archive, rest].map(|name| tree.join(folder, name));
        match candidates {
            [Ok(archive), _] if archive.is_file() => ChartSource::folder(archive),
            [_, Ok(chart)] if chart.exists() => ChartSource::folder(chart),
            _ if folder.join("Chart.yaml").is_file() => ChartSource::folder(folder),
            [_, Ok(missing)] => ChartSource::folder(missing),
            [_, Err(_)] => source,
        }
    }

    /// Whether `url` names the repository itself.
    pub fn is_own(&self, url: &str) -> bool {
        let wanted = identity(url);
        self.remotes.contains(&wanted)
            || self.adopted.lock().unwrap_or_else(PoisonError::into_inner).contains(&wanted)
    }

    fn once(
        &self,
        remote: Remote,
        fetch: impl FnOnce() -> Result<Tree, Failure>,
    ) -> Result<Tree, Failure> {
        let mut fetched = self.fetched.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = fetched.entry(remote).or_default().clone();
        drop(fetched);
        slot.get_or_init(fetch).clone()
    }
}
