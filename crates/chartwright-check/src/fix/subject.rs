//! What is being fixed: something that can be checked and rendered again from other texts.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use chartwright::ReleaseBuilder;
use chartwright_kube::encoding::decode;

use super::objects::Objects;
use super::{Files, LoadError};
use crate::{Checker, Diagnostic, Report};

pub(super) trait Subject {
    /// The check that the user asked for.
    fn report(&self, files: &Files) -> Report;

    /// The findings of each known release that reads one of the `edited` files, which are real paths.
    fn findings(&self, files: &Files, edited: &[PathBuf]) -> Vec<Checked>;

    /// The objects of the same releases, in the same order.
    fn objects(&self, files: &Files, edited: &[PathBuf], seed: u64) -> Vec<Objects>;
}

/// The seed of all trials, so that nothing but an edit changes a release.
pub(super) const SEED: u64 = 0;

/// The findings of one release.
pub(super) struct Checked {
    /// There is none where only one release is known.
    pub name: Option<String>,
    /// Whether its findings are to be fixed. The other releases only must not suffer.
    pub is_selected: bool,
    /// Whether it stands for the manifests of a repository, among which releases are declared.
    pub declares_releases: bool,
    pub findings: Vec<Diagnostic>,
}

impl Checked {
    pub fn only(report: Report) -> Vec<Checked> {
        let findings = report.diagnostics;
        vec![Checked { name: None, is_selected: true, declares_releases: false, findings }]
    }
}

/// The first is fixed, and the second only must not suffer.
impl Subject for (&dyn Subject, &dyn Subject) {
    fn report(&self, files: &Files) -> Report {
        self.0.report(files)
    }

    fn findings(&self, files: &Files, edited: &[PathBuf]) -> Vec<Checked> {
        [self.0, self.1].iter().flat_map(|it| it.findings(files, edited)).collect()
    }

    fn objects(&self, files: &Files, edited: &[PathBuf], seed: u64) -> Vec<Objects> {
        [self.0, self.1].iter().flat_map(|it| it.objects(files, edited, seed)).collect()
    }
}

pub(super) struct OneRelease<'a> {
    pub checker: &'a Checker,
    pub load: &'a dyn Fn(&Files) -> Result<ReleaseBuilder, LoadError>,
    pub now: SystemTime,
}

impl OneRelease<'_> {
    fn check(&self, release: Result<ReleaseBuilder, LoadError>, files: &Files) -> Report {
        release.map_or_else(|error| files.report(&*error), |release| self.checker.release(&release))
    }

    fn seeded(&self, files: &Files, seed: u64) -> Result<ReleaseBuilder, LoadError> {
        Ok((self.load)(files)?.seed(seed).now(self.now))
    }
}

impl Subject for OneRelease<'_> {
    fn report(&self, files: &Files) -> Report {
        self.check((self.load)(files), files)
    }

    fn findings(&self, files: &Files, _: &[PathBuf]) -> Vec<Checked> {
        Checked::only(self.check(self.seeded(files, SEED), files))
    }

    fn objects(&self, files: &Files, _: &[PathBuf], seed: u64) -> Vec<Objects> {
        let release = self.seeded(files, seed).ok();
        vec![release.map(|it| Objects::of_release(self.checker, it)).unwrap_or_default()]
    }
}

/// Files, each a path and a content.
type Contents<'c> = [(&'c str, &'c [u8])];

pub(super) struct Manifests<'a> {
    pub check: &'a dyn Fn(&Contents<'_>) -> Report,
    /// The path and the first content of each file.
    pub texts: Vec<(String, Vec<u8>)>,
}

impl Manifests<'_> {
    fn read<'f>(&'f self, files: &'f Files) -> impl Iterator<Item = (&'f str, &'f [u8])> {
        self.texts.iter().map(|(path, text)| {
            (path.as_str(), files.overlay().get(Path::new(path)).unwrap_or(text))
        })
    }
}

impl Subject for Manifests<'_> {
    fn report(&self, files: &Files) -> Report {
        (self.check)(&Vec::from_iter(self.read(files)))
    }

    fn findings(&self, files: &Files, _: &[PathBuf]) -> Vec<Checked> {
        Checked::only(self.report(files))
    }

    fn objects(&self, files: &Files, _: &[PathBuf], _: u64) -> Vec<Objects> {
        let texts = self.read(files).filter_map(|(path, bytes)| Some((path, decode(bytes).ok()?)));
        let texts = Vec::from_iter(texts);
        let texts = Vec::from_iter(texts.iter().map(|(path, text)| (*path, &**text)));
        vec![Objects::of_manifests(&texts)]
    }
}
