//! The files of a source, by their paths from its root.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use chartwright::internal::real_path;
use ignore::gitignore::GitignoreBuilder;

use crate::paths::{openable, tidy};

const IGNORE_FILE: &str = ".sourceignore";
/// The YAML among what Flux leaves out of every source.
const IGNORED: &str = ".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\n\
    cloudbuild.yaml\ncodeship-services.yml\ncodeship-steps.yml\n.goreleaser.yml\n.sops.yaml\n.flux.yaml";

/// What a controller builds from: a folder, or files that were copied together from several.
#[derive(Clone, Debug, Default)]
pub struct Artifact {
    /// The folder as the user would open it, and its real path.
    root: Option<(PathBuf, PathBuf)>,
    /// Each path with its file, after the files of values that it is merged over.
    copied: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// The patterns of the source's own `ignore`.
    ignored: Option<String>,
}

/// What is at a path of an [`Artifact`].
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// With its path on disk.
    File(PathBuf),
    Folder,
    Missing,
    /// A link that leads out of the root.
    Outside,
}

impl Artifact {
    /// All that is in a folder.
    pub fn folder(root: &Path) -> Self {
        let real = real_path(openable(root));
        Self { root: Some((root.to_owned(), real)), ..Self::default() }
    }

    pub(crate) fn entry(&self, path: &Path) -> Entry {
        if let Some(file) = self.copied.get(path).and_then(|files| files.last()) {
            return Entry::File(file.clone());
        }
        if self.copied_below(path).next().is_some() {
            return Entry::Folder;
        }
        let Some((root, real_root)) = &self.root else { return Entry::Missing };
        match fs::canonicalize(real_root.join(path)) {
            Ok(real) if !real.strip_prefix(real_root).is_ok_and(is_content) => Entry::Outside,
            Ok(real) if real.is_dir() => Entry::Folder,
            Ok(real) if real.is_file() => Entry::File(tidy(&root.join(path))),
            _ => Entry::Missing,
        }
    }

    /// The names in a folder, in order, without links.
    pub(crate) fn names(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let on_disk = self.root.iter().flat_map(|(_, root)| fs::read_dir(root.join(folder)));
        let on_disk = on_disk.flatten().flatten();
        let on_disk = on_disk.filter(|it| it.file_type().is_ok_and(|kind| !kind.is_symlink()));
        let copied = self.copied_below(folder).filter_map(|rest| rest.iter().next());
        on_disk.map(|it| it.file_name().into()).chain(copied.map(PathBuf::from)).collect()
    }

    /// Each file below a folder, with its path from that folder.
    pub(crate) fn files_below(&self, folder: &Path) -> Vec<(PathBuf, PathBuf)> {
        let (mut files, mut pending) = (Vec::new(), Vec::from_iter(self.names(folder)));
        while let Some(rest) = pending.pop() {
            let path = folder.join(&rest);
            match self.entry(&path) {
                Entry::File(_) => files.push((path, rest)),
                Entry::Folder => pending.extend(self.names(&path).iter().map(|it| rest.join(it))),
                Entry::Missing | Entry::Outside => {}
            }
        }
        files
    }

    /// Puts a file of `source` at the path `to`, over or in the place of what is there.
    pub(crate) fn copy(&mut self, source: &Artifact, from: &Path, to: PathBuf, merges: bool) {
        let layers = self.copied.entry(to).or_default();
        layers.truncate(if merges { layers.len() } else { 0 });
        layers.extend(source.layers(from));
    }

    /// The files on disk that the one at `path` is merged from.
    pub(crate) fn layers(&self, path: &Path) -> Vec<PathBuf> {
        match (self.copied.get(path), self.entry(path)) {
            (Some(layers), _) => layers.clone(),
            (None, Entry::File(file)) => vec![file],
            _ => Vec::new(),
        }
    }

    pub(crate) fn ignore(&mut self, patterns: Option<&str>) {
        self.ignored = patterns.map(Into::into);
    }

    /// Tells whether Flux leaves a file below `folder` out of the artifact.
    pub(crate) fn ignored_in(&self, folder: &Path) -> impl Fn(&Path) -> bool + use<> {
        let below = self.files_below(folder).into_iter().map(|(path, _)| path);
        let mut lists = Vec::from_iter(folder.ancestors().map(|it| it.join(IGNORE_FILE)));
        lists.extend(below.filter(|path| path.ends_with(IGNORE_FILE)));
        lists.sort_by_key(|path| path.iter().count());
        let files = lists.into_iter().filter_map(|path| {
            let text = fs::read_to_string(self.layers(&path).pop()?).ok()?;
            Some((path.parent()?.to_owned(), text))
        });
        let (defaults, own) = ((PathBuf::new(), IGNORED.into()), self.ignored.clone());
        let all = [defaults].into_iter().chain(files).chain(own.map(|it| (PathBuf::new(), it)));
        let matchers = Vec::from_iter(all.filter_map(|(base, text): (_, String)| {
            let mut patterns = GitignoreBuilder::new("");
            text.lines().for_each(|line| drop(patterns.add_line(None, line)));
            Some((base, patterns.build().ok()?))
        }));
        move |path| {
            let verdicts = matchers.iter().rev().filter_map(|(base, patterns)| {
                Some(patterns.matched_path_or_any_parents(path.strip_prefix(base).ok()?, false))
            });
            verdicts.into_iter().find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
        }
    }

    fn copied_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let from_here = self.copied.range(folder.to_owned()..);
        from_here.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

/// Git's own folder may hold credentials.
fn is_content(path: &Path) -> bool {
    !path.iter().any(|name| name.eq_ignore_ascii_case(".git"))
}

/// Where `relative` leads from `folder`, without `.` and `..`, unless that is outside the root.
pub(crate) fn inside(folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in Path::new(relative).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => path.push(name),
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}
