//! Running one job.

use std::collections::HashMap;
use std::time::Instant;

use chartwright::internal::check_release_name;
use chartwright::{Chart, ErrorKind, ReleaseBuilder, RenderedFile};

use super::render;
use crate::assertion::{Assertion, RenderError};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::mismatch::Mismatch;
use crate::output::{self, File, Output, Texts};
use crate::report::{Failure, JobReport, JobResult, SnapshotCounts};
use crate::secrets::Secrets;
use crate::snapshot::{Entries, Recorder};
use crate::suite::{Job, MERGED, Plan, Subject, Suite, Test};
use crate::{Options, blame, coverage, separators, subcharts};

/// What all jobs of a chart share.
pub(super) struct Runner<'r> {
    pub chart: &'r Chart,
    pub options: &'r Options,
    pub files: &'r Files,
    pub coverage: Option<coverage::CoverageCounter>,
}

pub(super) struct Finished {
    pub report: JobReport,
    /// What the snapshot file should hold for the job, if it ran and did not fail.
    pub snapshots: Option<Entries>,
    pub snapshot_counts: SnapshotCounts,
}

/// The positions of a job's suite in the run, and of the job in its suite.
type Position = (usize, usize);

impl Finished {
    pub fn is_failure(&self) -> bool {
        self.report.outcome().is_failure()
    }
}

impl Runner<'_> {
    pub fn run(
        &self,
        suite: &Suite,
        position: Position,
        job: &Job,
        stored: Option<&Entries>,
    ) -> Finished {
        let start = Instant::now();
        let mut snapshots = Recorder::new(stored, self.options.update_snapshots);
        let result = match &job.plan {
            Plan::Skip(reason) => JobResult::Skipped(reason.clone()),
            Plan::Malformed(error) => JobResult::Errored(error.clone()),
            Plan::Run(test) => {
                self.test(suite, position, test, &mut snapshots).unwrap_or_else(JobResult::Errored)
            }
        };
        let passed = matches!(job.plan, Plan::Run(_))
            && matches!(result, JobResult::Passed | JobResult::Skipped(_));
        Finished {
            report: JobReport { name: job.name.clone(), duration: start.elapsed(), result },
            snapshots: passed.then_some(snapshots.entries),
            snapshot_counts: SnapshotCounts {
                written: if passed { snapshots.counts.written } else { 0 },
                ..snapshots.counts
            },
        }
    }

    fn test(
        &self,
        suite: &Suite,
        position: Position,
        test: &Test,
        snapshots: &mut Recorder<'_>,
    ) -> Result<JobResult> {
        test.setup.post_renderer.iter().try_for_each(|it| it.check_allowed(self.options))?;
        let kube_version = test.setup.kube_version()?;
        let release = render::release(self.chart, test, kube_version.clone(), self.options)?;
        let (mut texts, error) = self.render(&release, test)?;
        self.keep_for_debugging(suite, position, &texts)?;
        let is_manifest = matches!(test.subject, Subject::Templates(_));
        let manifests = texts.iter_mut().filter(|(name, _)| is_manifest && !output::is_raw(name));
        let added_breaks: HashMap<_, _> =
            manifests.map(|(name, text)| (name.clone(), separators::isolate(text))).collect();
        let wrapped = output::wrap_raw(&texts);
        let read = |(name, text)| {
            File::read(String::as_str(name), Vec::as_slice(text), wrapped.get(name.as_str()))
        };
        let output = Output {
            files: texts.iter().map(read).collect(),
            error: error.as_ref(),
            is_merged: texts.contains_key(MERGED),
            chart: self.chart,
            setup: &test.setup,
            kube_version: &kube_version,
        };
        let explain = |mut mismatches: Vec<&mut Mismatch>| {
            let secrets = Secrets::of(&release, test.setup.cluster.objects());
            for mismatch in &mut mismatches {
                let root = output.document_of(mismatch);
                secrets.hide_in(mismatch, root);
                let added = mismatch.template.as_ref().and_then(|name| added_breaks.get(name));
                mismatch.offset = mismatch.offset.map(|at| added.map_or(at, |it| it.original(at)));
            }
            // What a post-renderer wrote cannot be followed back to a template.
            if test.setup.post_renderer.is_none() {
                blame::trace(&release, Some(&suite.source), mismatches);
            }
        };
        if let Some(mut fault) =
            output.files.iter().filter(|_| is_manifest).find_map(File::manifest_fault)
        {
            explain(vec![&mut fault]);
            return Err(Error::new(format!("the output is not valid\n{fault}")));
        }
        let mut result = self.assert(suite, test, &output, snapshots);
        if let JobResult::Failed(failures) = &mut result {
            explain(failures.iter_mut().flat_map(|it| &mut it.mismatches).collect());
        }
        Ok(result)
    }

    /// The output, or else the error that the job is about.
    fn render(
        &self,
        release: &ReleaseBuilder,
        test: &Test,
    ) -> Result<(Texts, Option<RenderError>)> {
        let is_expected = |error: &chartwright::Error| {
            // A limit is no error of the chart's own, so it never satisfies `failedTemplate`.
            !matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled)
                && test.assertions.iter().any(Assertion::expects_render_error)
        };
        let texts = match self.render_files(release, test) {
            Ok(files) => render::texts(release, test, &files)?,
            Err(error) if is_expected(&error) => {
                return Ok((Texts::new(), Some(RenderError::new(&error))));
            }
            Err(error) => {
                let note =
                    subcharts::missing_dependencies(self.chart).map(|why| format!("\nnote: {why}"));
                return Err(Error::new(format_args!("{error}{}", note.unwrap_or_default())));
            }
        };
        match (&test.setup.post_renderer, &test.subject) {
            (Some(program), Subject::Templates(_)) => {
                let secrets = || Secrets::of(release, test.setup.cluster.objects());
                let rewritten = program.apply(&texts, self.options);
                Ok((rewritten.map_err(|it| Error::new(secrets().mask(it.message())))?, None))
            }
            _ => Ok((texts, None)),
        }
    }

    fn render_files(
        &self,
        release: &ReleaseBuilder,
        test: &Test,
    ) -> chartwright::Result<Vec<RenderedFile>> {
        test.setup.release_name.as_deref().map_or(Ok(()), check_release_name)?;
        match &self.coverage {
            Some(counter) => counter.render(release),
            None => release.render_files(),
        }
    }

    fn assert(
        &self,
        suite: &Suite,
        test: &Test,
        output: &Output<'_>,
        snapshots: &mut Recorder<'_>,
    ) -> JobResult {
        let mut failures = Vec::new();
        let mut all_skipped = true;
        for (index, assertion) in test.assertions.iter().enumerate() {
            let Some(mismatches) = assertion.evaluate(output, snapshots) else {
                continue;
            };
            all_skipped = false;
            if !mismatches.is_empty() {
                let place = suite.source.place(assertion.offset);
                failures.push(Failure::new(index, assertion.name, place, mismatches));
                if self.options.fail_fast {
                    break;
                }
            }
        }
        match failures.is_empty() {
            true if all_skipped => {
                JobResult::Skipped("no document matches its selector".to_owned())
            }
            true => JobResult::Passed,
            false => JobResult::Failed(failures),
        }
    }

    fn keep_for_debugging(
        &self,
        suite: &Suite,
        (suite_index, job_index): Position,
        texts: &Texts,
    ) -> Result<()> {
        let Some(folder) = &self.options.debug_folder else {
            return Ok(());
        };
        let stem = suite.source.file.file_stem().unwrap_or_default().display();
        let folder = folder.join(format!("{}-{stem}/{}", suite_index + 1, job_index + 1));
        texts.iter().try_for_each(|(name, text)| {
            // A post-renderer chooses the names.
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".."));
            self.files.write(&parts.fold(folder.clone(), |path, part| path.join(part)), text)
        })
    }
}
