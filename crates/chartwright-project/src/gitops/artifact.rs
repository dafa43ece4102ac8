//! The files of a source, by their paths from its root.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use chartwright::internal::real_path;

/// What a controller builds from: a folder, or files that were copied together from several.
#[derive(Clone, Debug, Default)]
pub struct Artifact {
    /// The folder as the user would open it, and its real path.
    root: Option<(PathBuf, PathBuf)>,
    /// Each path with its file, after the files of values that it is merged over.
    copied: BTreeMap<PathBuf, Vec<PathBuf>>,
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
        let real = real_path(&Path::new(".").join(root));
        Self { root: Some((root.to_owned(), real)), copied: BTreeMap::new() }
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
            Ok(real) if real.is_file() => Entry::File(shown(root, path)),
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

    fn copied_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let from_here = self.copied.range(folder.to_owned()..);
        from_here.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

/// Git's own folder may hold credentials.
fn is_content(path: &Path) -> bool {
    !path.iter().any(|name| name.eq_ignore_ascii_case(".git"))
}

fn shown(root: &Path, path: &Path) -> PathBuf {
    let joined = root.join(path);
    let tidy: PathBuf = joined.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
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
