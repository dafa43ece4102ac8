//! Snapshot files, and the comparisons that one job makes with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chartwright_yaml::{Dialect, Emitter, sort_by_key};

use crate::error::Result;
use crate::report::SnapshotCounts;
use crate::suite::{Field, Source};
use crate::{files, yaml};

/// One job's values, by a counter that starts at 1.
pub(crate) type Entries = BTreeMap<usize, String>;

/// A `.snap` file: the entries of each job, by the job's name.
#[derive(Debug)]
pub(crate) struct SnapshotFile {
    path: PathBuf,
    jobs: BTreeMap<String, Entries>,
}

impl SnapshotFile {
    pub fn path_for(suite_file: &Path, id: Option<&str>) -> PathBuf {
        let name = suite_file.file_name().unwrap_or_default().to_string_lossy();
        let name = match id {
            Some(id) => format!("{name}_{id}.snap"),
            None => format!("{name}.snap"),
        };
        suite_file.with_file_name("__snapshot__").join(name)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = files::read_if_present(path)?.unwrap_or_default();
        let mut jobs = BTreeMap::new();
        for document in yaml::documents_of_file(path, &bytes)? {
            let source = Source::new(path, document.source());
            let root = Field::root(&source, "snapshot", document.root());
            for job in root.fields()?.entries {
                jobs.insert(job.name.to_owned(), read_entries(job)?);
            }
        }
        Ok(Self { path: path.to_owned(), jobs })
    }

    pub fn of_job(&self, name: &str) -> Option<&Entries> {
        self.jobs.get(name)
    }

    /// Stores what a run found, and gives the number of entries that this removed.
    ///
    /// Each job comes with its entries if it passed; any other job keeps the ones it has. Those of
    /// jobs that no longer exist go only if `prune` says that the run can be trusted to know.
    pub fn save(&self, jobs: &[(&str, Option<&Entries>)], prune: bool) -> Result<usize> {
        let mut kept = if prune { BTreeMap::new() } else { self.jobs.clone() };
        let mut reached = BTreeMap::<&str, Entries>::new();
        for &(name, entries) in jobs {
            // Jobs of one name share their entries.
            let entries = entries.or(self.of_job(name)).cloned().unwrap_or_default();
            reached.entry(name).or_default().extend(entries);
        }
        for (name, entries) in reached {
            kept.insert(name.to_owned(), entries);
        }
        kept.retain(|_, entries| !entries.is_empty());
        if kept != self.jobs {
            files::write(&self.path, to_yaml(&kept).as_bytes())?;
        }
        let removed = |(name, before): (&String, &Entries)| {
            let after = kept.get(name).map_or(0, Entries::len);
            before.len().saturating_sub(after)
        };
        Ok(self.jobs.iter().map(removed).sum())
    }
}

fn read_entries(job: Field<'_>) -> Result<Entries> {
    let read = |entry: Field<'_>| match entry.name.parse() {
        Ok(counter) => Ok((counter, entry.text()?.to_owned())),
        Err(_) => Err(entry.error("the entries of a snapshot are numbered")),
    };
    job.fields()?.entries.into_iter().map(read).collect()
}

fn to_yaml(jobs: &BTreeMap<String, Entries>) -> String {
    let mut jobs: Vec<_> = jobs.iter().collect();
    sort_by_key(&mut jobs, Dialect::V3, |(name, _)| name.as_bytes());
    let mut emitter = Emitter::new(Dialect::V3);
    emitter.begin_map();
    for (name, entries) in jobs {
        emitter.key(name.as_bytes());
        emitter.begin_map();
        for (&counter, text) in entries {
            emitter.verbatim_key(counter);
            emitter.string(text.as_bytes());
        }
        emitter.end();
    }
    emitter.end();
    emitter.finish()
}

/// The comparisons of one job.
pub(crate) struct Recorder<'f> {
    stored: Option<&'f Entries>,
    update: bool,
    /// What the file should hold for the job from now on.
    pub entries: Entries,
    pub counts: SnapshotCounts,
}

impl<'f> Recorder<'f> {
    pub fn new(stored: Option<&'f Entries>, update: bool) -> Self {
        Self { stored, update, entries: Entries::new(), counts: SnapshotCounts::default() }
    }

    /// Takes the next value. Gives the counter and the stored text if that stands and differs.
    pub fn record(&mut self, actual: &str) -> Option<(usize, &'f str)> {
        let counter = self.entries.len() + 1;
        let stored = self.stored.and_then(|entries| entries.get(&counter));
        let differing = match stored {
            Some(stored) if stored == actual => None,
            Some(stored) if !self.update => Some(stored.as_str()),
            _ => {
                self.counts.written += 1;
                None
            }
        };
        self.entries.insert(counter, differing.unwrap_or(actual).to_owned());
        differing.map(|stored| (counter, stored))
    }
}
