//! Reads single files of a chart's folder under the rules by which the chart is loaded.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::allowance::Allowance;
use super::links::LinkRules;
use crate::real_path::real_path;
use crate::{Error, ErrorKind, Loader, Result};

/// A chart's folder, for files that loading leaves out: suites, snapshots, local dependencies.
///
/// Its methods take paths as they would be opened, not relative to the chart. They need not exist.
#[derive(Debug)]
pub struct ChartFolder {
    loader: Loader,
    path: PathBuf,
    links: LinkRules,
}

impl ChartFolder {
    /// The folder at `path`, under the limits and the link policy of `loader`.
    pub fn new(loader: &Loader, path: &Path) -> Result<Self> {
        let links = path
            .canonicalize()
            .and_then(|real| loader.link_rules(&real))
            .map_err(|cause| Error::io("read", path.display(), cause))?;
        Ok(Self { loader: loader.clone(), path: path.to_owned(), links })
    }

    /// Fails if `path` goes through a link, in the chart or its work tree, that is not followed.
    /// A path that leaves the chart by its own spelling passes: use this for one that the user gave.
    pub fn check_links(&self, path: &Path) -> Result<()> {
        let mut passed = PathBuf::new();
        let mut is_behind_link = false;
        for part in path.components() {
            let folder = passed.clone();
            passed.push(part);
            let is_link = passed.is_symlink();
            if !is_link && !is_behind_link {
                continue;
            }
            let folder = real_path(&Path::new(".").join(folder));
            if is_behind_link
                && let Some(refusal) =
                    self.links.refusal_of_entry(&folder.join(part), passed.is_file())
            {
                return Err(refusal.of(passed.display()));
            }
            // The way to the chart itself is the user's choice.
            if is_link && self.links.covers(&folder) && !self.path.starts_with(&passed) {
                is_behind_link = true;
                let refusal = self.links.refusal(&folder, part.as_ref());
                if let Some(refusal) = refusal.map_err(|cause| unreadable(&passed, cause))? {
                    return Err(refusal.of_link(passed.display()));
                }
            }
        }
        Ok(())
    }

    /// Fails if `path` leads where a link may not, by a link or by its own spelling.
    /// Use this for a path that a file of the chart gave.
    pub fn check_path(&self, path: &Path) -> Result<()> {
        self.check_links(path)?;
        let refusal = self.links.refusal(&real_path(Path::new(".")), path);
        match refusal.map_err(|cause| unreadable(path, cause))? {
            Some(refusal) => Err(refusal.of(path.display())),
            None => Ok(()),
        }
    }

    /// The content of a regular file, without a BOM, if its links and its size are allowed.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.check_links(path)?;
        let shown = path.display().to_string();
        if !fs::metadata(path).map_err(|cause| unreadable(path, cause))?.is_file() {
            return Err(Error::new(ErrorKind::Chart, format!("{shown} is not a regular file")));
        }
        Ok(Allowance::new(&self.loader.limits).read(&shown, File::open(path))?.to_vec())
    }

    /// Whether nothing outside the folder may be read.
    pub fn is_confined(&self) -> bool {
        self.links.is_confined()
    }

    /// A loader for the charts inside this one, whose links may lead wherever this one's may.
    pub fn subchart_loader(&self) -> Loader {
        let mut loader = self.loader.clone();
        loader.outer_chart.get_or_insert_with(|| self.path.clone());
        loader
    }

    /// A loader for the `file://` dependency at `path`, unless this chart may not read it.
    pub fn dependency_loader(&self, path: &Path) -> Result<Loader> {
        if self.links.bounds_dependencies() {
            self.check_path(path)?;
        } else {
            self.check_links(path)?;
        }
        let is_inside = self.links.is_in_chart(&real_path(path));
        Ok(if is_inside { self.subchart_loader() } else { self.loader.clone() })
    }
}

fn unreadable(path: &Path, cause: std::io::Error) -> Error {
    Error::io("read", path.display(), cause)
}
