//! The snapshot files of a run: all read before any job, and written after the last.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::job::Finished;
use crate::error::Result;
use crate::snapshot::{Entries, SnapshotFile};
use crate::suite::{Job, Suite};

pub(super) struct SnapshotFiles(BTreeMap<PathBuf, SnapshotFile>);

impl SnapshotFiles {
    /// A suite whose file cannot be read does not run, so that the file is not replaced.
    pub fn load(suites: &mut [Suite]) -> Self {
        let mut files = BTreeMap::new();
        for suite in suites {
            if suite.jobs.is_ok() && !files.contains_key(&suite.snapshot_file) {
                match SnapshotFile::load(&suite.snapshot_file) {
                    Ok(file) => drop(files.insert(suite.snapshot_file.clone(), file)),
                    Err(error) => suite.jobs = Err(error),
                }
            }
        }
        Self(files)
    }

    pub fn entries(&self, suite: &Suite, job: &Job) -> Option<&Entries> {
        self.0.get(&suite.snapshot_file)?.of_job(&job.name)
    }

    /// Stores what the jobs that passed have found. Gives the number of entries removed.
    pub fn save(&self, suites: &[Suite], finished: &[Vec<Finished>]) -> Result<usize> {
        let mut jobs_by_file = BTreeMap::<&Path, Vec<_>>::new();
        // A suite that failed or was cut short says nothing about which entries are obsolete, and
        // a malformed one may own those of any snapshot of its file.
        let mut doubtful = HashSet::new();
        for (index, suite) in suites.iter().enumerate() {
            let jobs = finished.get(index).map_or(&[][..], Vec::as_slice);
            let is_complete = suite.jobs.as_ref().is_ok_and(|all| all.len() == jobs.len());
            if !is_complete || jobs.iter().any(Finished::is_failure) {
                doubtful.insert(&suite.source.file);
            }
            let found = jobs.iter().map(|job| (job.report.name.as_str(), job.snapshots.as_ref()));
            jobs_by_file.entry(&suite.snapshot_file).or_default().extend(found);
        }
        let mut removed = 0;
        for suite in suites {
            let path = suite.snapshot_file.as_path();
            if let Some((file, jobs)) = self.0.get(path).zip(jobs_by_file.remove(path)) {
                removed += file.save(&jobs, !doubtful.contains(&suite.source.file))?;
            }
        }
        Ok(removed)
    }
}
