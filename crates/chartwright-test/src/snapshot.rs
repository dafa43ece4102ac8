//! Snapshot files, and the comparisons that one job makes with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chartwright_yaml::fields::{Field, FieldError};
use chartwright_yaml::{Dialect, Emitter, sort_by_key};

use crate::error::Result;
use crate::files::Files;
use crate::report::SnapshotCounts;
use crate::suite::Source;
use crate::yaml;

/// One job's values, by a counter that starts at 1.
pub(crate) type Entries = BTreeMap<usize, String>;

/// A `.snap` file: the entries of each job, by the job's name.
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

    pub fn load(path: &Path, files: &Files) -> Result<Self> {
        files.chart().check_links(path)?;
        files.note_read(path);
        let is_absent = path.try_exists().is_ok_and(|exists| !exists);
        let bytes = if is_absent { Vec::new() } else { files.read(path)? };
        let mut jobs = BTreeMap::new();
        for document in yaml::documents_of_file(path, &bytes)? {
            read_jobs(Field::root("snapshot", document.root()), &mut jobs)
                .map_err(|error| Source::new(path, document.source()).locate(error))?;
        }
        Ok(Self { path: path.to_owned(), jobs })
    }

    pub fn of_job(&self, name: &str) -> Option<&Entries> {
        self.jobs.get(name)
    }

    /// Stores what a run found, and counts the entries that are obsolete or were removed.
    ///
    /// Each job comes with its entries if it passed; any other job keeps the ones it has. Those of
    /// jobs that no longer exist are obsolete only if the run `is_complete`. Without `update`, entries
    /// are only added.
    pub fn save(
        &self,
        jobs: &[(&str, Option<&Entries>)],
        is_complete: bool,
        update: bool,
        files: &Files,
    ) -> Result<SnapshotCounts> {
        let mut wanted = if is_complete { BTreeMap::new() } else { self.jobs.clone() };
        wanted.extend(self.reached(jobs));
        let unwanted = |(name, stored): (&String, &Entries)| {
            let is_wanted = |counter| wanted.get(name).is_some_and(|it| it.contains_key(counter));
            stored.keys().filter(|counter| !is_wanted(counter)).count()
        };
        let unwanted = self.jobs.iter().map(unwanted).sum();
        let mut counts = SnapshotCounts::default();
        if update {
            counts.removed = unwanted;
        } else {
            counts.obsolete = unwanted;
            for (name, stored) in &self.jobs {
                wanted.entry(name.clone()).or_default().extend(stored.clone());
            }
        }
        wanted.retain(|_, entries| !entries.is_empty());
        if wanted != self.jobs {
            files.write(&self.path, to_yaml(&wanted).as_bytes())?;
        }
        Ok(counts)
    }

    /// Jobs of one name share their entries.
    fn reached(&self, jobs: &[(&str, Option<&Entries>)]) -> BTreeMap<String, Entries> {
        let kept = jobs.iter().filter(|(_, found)| found.is_none());
        let kept = kept.map(|&(name, _)| (name, self.of_job(name)));
        let mut reached = BTreeMap::<String, Entries>::new();
        for (name, entries) in kept.chain(jobs.iter().copied()) {
            reached
                .entry(name.to_owned())
                .or_default()
                .extend(entries.cloned().unwrap_or_default());
        }
        reached
    }
}

fn read_jobs(root: Field<'_>, jobs: &mut BTreeMap<String, Entries>) -> Result<(), FieldError> {
    for job in root.fields()?.entries {
        for entry in job.fields()?.entries {
            let unnumbered = |_| entry.error("the entries of a snapshot are numbered");
            let counter = entry.name.parse().map_err(unnumbered)?;
            let entries = jobs.entry(job.name.to_owned()).or_default();
            if entries.insert(counter, entry.text()?.to_owned()).is_some() {
                return Err(entry.error(format!("snapshot {counter} of this job is stored twice")));
            }
        }
    }
    Ok(())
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

    /// Takes the next value. Gives the counter and the stored text if it differs and is kept.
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
