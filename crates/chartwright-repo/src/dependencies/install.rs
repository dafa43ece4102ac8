//! Writes archives and the lock into a chart's folder, and removes the archives they replace.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use chartwright::Chart;

use super::lock::Lock;
use super::parent::ParentChart;
use crate::digest::Digest;
use crate::files::{self, Staged};
use crate::{Archive, Client, Error, ErrorKind, Event, Result, versions};

/// The new archives by their paths.
type NewArchives<'a> = BTreeMap<PathBuf, &'a [u8]>;

/// A file in `charts/` that is deleted or overwritten.
struct Removal {
    path: PathBuf,
    copy: Option<PathBuf>,
}

impl Client {
    /// Writes temporary files first, so that a full disk changes nothing.
    pub(super) fn install(
        &self,
        parent: &ParentChart<'_>,
        archives: &[Archive],
        old_lock: Option<&Lock>,
        new_lock: Option<&Lock>,
    ) -> Result<()> {
        let new = by_path(&parent.charts(), archives)?;
        let removals = self.prepare_removals(parent, &new, old_lock)?;
        let mut staged = Vec::new();
        for (path, bytes) in &new {
            staged.push(Staged::new(path, bytes)?);
        }
        if let Some(lock) = new_lock {
            let path = parent.path.join(parent.file_names().0);
            staged.push(Staged::new(&path, lock.to_yaml()?.as_bytes())?);
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        for Removal { path, copy } in &removals {
            if !new.contains_key(path) {
                fs::remove_file(path).map_err(|error| Error::io("delete", path, error))?;
            }
            self.notify(Event::Removed { path, copy: copy.as_deref() });
        }
        Ok(())
    }

    /// Finds the archives that will go, and copies those that the lock does not list.
    /// Folders, hidden files and files that are no charts stay.
    fn prepare_removals(
        &self,
        parent: &ParentChart<'_>,
        new: &NewArchives<'_>,
        lock: Option<&Lock>,
    ) -> Result<Vec<Removal>> {
        let mut removals = Vec::new();
        for path in files::list(&parent.charts())? {
            let name = path.file_name().unwrap_or_default();
            if name.as_encoded_bytes().starts_with(b".") || !path.is_file() {
                continue;
            }
            parent.check_path(&path)?;
            let replacement = new.get(&path);
            if replacement.is_some_and(|new| fs::read(&path).is_ok_and(|old| old == *new)) {
                continue;
            }
            let chart = parent.load_subchart(&path).ok();
            let is_locked = chart.as_ref().zip(lock).is_some_and(|(it, lock)| lists(lock, it));
            let is_removed = match replacement {
                Some(_) => !is_locked,
                None => chart.is_some_and(|chart| !is_vendored(parent, &chart)),
            };
            if is_removed {
                let copy = (!is_locked).then(|| self.keep_copy(&path)).transpose()?;
                removals.push(Removal { path, copy });
            }
        }
        Ok(removals)
    }

    /// The folder is named by the content, so that one copy never replaces another.
    fn keep_copy(&self, path: &Path) -> Result<PathBuf> {
        let bytes = fs::read(path).map_err(|error| Error::io("read", path, error))?;
        let folder = self.settings.content_cache.join("removed");
        let folder = folder.join(&Digest::of(&bytes).hex()[..16]);
        let copy = folder.join(path.file_name().unwrap_or_default());
        files::write(&copy, &bytes).map_err(|error| {
            let context = format!("cannot keep a copy of {}, which no lock lists", path.display());
            let help = "delete it yourself, or name a writable folder with --content-cache";
            error.within(context).help_if(ErrorKind::Io, help)
        })?;
        Ok(copy)
    }
}

/// Whether the lock says where this version of the chart can be fetched again.
fn lists(lock: &Lock, chart: &Chart) -> bool {
    lock.dependencies.iter().any(|pin| {
        pin.name == chart.name()
            && !pin.repository.is_empty()
            && versions::is_same(&pin.version, &chart.metadata().version)
    })
}

fn is_vendored(parent: &ParentChart<'_>, chart: &Chart) -> bool {
    let mut declared = parent.dependencies.iter().flatten();
    declared.any(|dependency| dependency.name == chart.name() && dependency.repository.is_empty())
}

fn by_path<'a>(charts: &Path, archives: &'a [Archive]) -> Result<NewArchives<'a>> {
    let mut files = NewArchives::new();
    for archive in archives {
        let name = archive.file_name();
        let earlier = files.insert(charts.join(name), archive.bytes());
        if earlier.is_some_and(|bytes| bytes != archive.bytes()) {
            return Err(Error::invalid(format!(
                "two different dependencies would both be charts/{name}"
            )));
        }
    }
    Ok(files)
}
