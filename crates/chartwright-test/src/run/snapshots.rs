//! The snapshot files of a run: all read before any job, and written after the last.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::job::Finished;
use crate::error::Result;
use crate::files::Files;
use crate::mismatch::Mismatch;
use crate::report::{Failure, JobResult, SnapshotCounts};
use crate::snapshot::{Entries, SnapshotFile};
use crate::suite::{Job, Plan, Suite};

pub(super) struct SnapshotFiles(BTreeMap<PathBuf, SnapshotFile>);

impl SnapshotFiles {
    /// A suite whose file cannot be read does not run, so that the file is not replaced.
    pub fn load(suites: &mut [Suite], files: &Files) -> Self {
        let mut loaded = BTreeMap::new();
        for suite in suites {
            if suite.jobs.is_ok() && !loaded.contains_key(&suite.snapshot_file) {
                match SnapshotFile::load(&suite.snapshot_file, files) {
                    Ok(file) => drop(loaded.insert(suite.snapshot_file.clone(), file)),
                    Err(error) => suite.jobs = Err(error),
                }
            }
        }
        Self(loaded)
    }

    pub fn entries(&self, suite: &Suite, job: &Job) -> Option<&Entries> {
        self.0.get(&suite.snapshot_file)?.of_job(&job.name)
    }

    /// Fails each job that has a stored snapshot with nothing left to compare it with.
    ///
    /// This follows the run because jobs of one name share their entries.
    pub fn fail_vanished(&self, suites: &[Suite], finished: &mut [Vec<Finished>]) {
        let mut compared = HashMap::<(&Path, &str), usize>::new();
        for (index, suite) in suites.iter().enumerate() {
            for (position, job) in suite.jobs.iter().flatten().enumerate() {
                let result = finished.get(index).and_then(|jobs| jobs.get(position));
                // A job that did not pass may own any entry.
                let count =
                    result.and_then(|it| it.snapshots.as_ref()).map_or(usize::MAX, Entries::len);
                let most = compared.entry((&suite.snapshot_file, &job.name)).or_default();
                *most = count.max(*most);
            }
        }
        for (suite, results) in suites.iter().zip(finished) {
            for (job, result) in suite.jobs.iter().flatten().zip(results) {
                let compared = compared[&(suite.snapshot_file.as_path(), job.name.as_str())];
                if let Some(failure) = self.vanished(suite, job, compared) {
                    result.snapshot_counts.failed += failure.count;
                    result.snapshot_counts.written = 0;
                    result.snapshots = None;
                    result.report.result = JobResult::Failed(vec![failure]);
                }
            }
        }
    }

    /// The failure for the entries of `job` after the first `compared`.
    fn vanished(&self, suite: &Suite, job: &Job, compared: usize) -> Option<Failure> {
        let Plan::Run(test) = &job.plan else { return None };
        let (index, assertion) =
            test.assertions.iter().enumerate().rfind(|(_, it)| it.is_snapshot())?;
        let mismatch = |(counter, _): (&usize, _)| {
            Mismatch::new(format!("Expected to match snapshot {counter}"))
                .actual("nothing: the job renders fewer values than are stored")
        };
        let left = self.entries(suite, job)?.range(compared.checked_add(1)?..);
        let mismatches: Vec<_> = left.map(mismatch).collect();
        let place = suite.source.place(assertion.offset);
        (!mismatches.is_empty()).then(|| Failure::new(index, assertion.name, place, mismatches))
    }

    /// Stores what the jobs that passed have found, and counts what is obsolete or was removed.
    pub fn save(
        &self,
        suites: &[Suite],
        finished: &[Vec<Finished>],
        update: bool,
        files: &Files,
    ) -> Result<SnapshotCounts> {
        let mut jobs_by_file = BTreeMap::<&Path, Vec<_>>::new();
        // A suite that failed or was cut short says nothing about which entries are obsolete, and
        // a malformed one may own those of any snapshot of its file.
        let mut incomplete = HashSet::new();
        for (index, suite) in suites.iter().enumerate() {
            let jobs = finished.get(index).map_or(&[][..], Vec::as_slice);
            let is_complete = suite.jobs.as_ref().is_ok_and(|all| all.len() == jobs.len());
            if !is_complete || jobs.iter().any(Finished::is_failure) {
                incomplete.insert(&suite.source.file);
            }
            let found = jobs.iter().map(|job| (job.report.name.as_str(), job.snapshots.as_ref()));
            jobs_by_file.entry(&suite.snapshot_file).or_default().extend(found);
        }
        let mut counts = SnapshotCounts::default();
        for suite in suites {
            let path = suite.snapshot_file.as_path();
            if let Some((file, jobs)) = self.0.get(path).zip(jobs_by_file.remove(path)) {
                let is_complete = !incomplete.contains(&suite.source.file);
                counts += file.save(&jobs, is_complete, update, files)?;
            }
        }
        Ok(counts)
    }
}
