//! Suite files: finding them, and reading them into jobs that are ready to run.

mod discover;
mod inputs;
mod keys;
mod post_renderer;
mod provider;
mod read;
mod scope;
mod set;
mod setup;
mod source;
mod templated;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::discover::has_suites;
pub(crate) use self::discover::{Discovered, discover};
pub(crate) use self::inputs::{ClusterSource, Inputs};
pub(crate) use self::keys::SETUP_KEYS;
pub(crate) use self::post_renderer::MERGED;
pub(crate) use self::read::Reader;
pub(crate) use self::scope::{Scope, TemplateName};
pub(crate) use self::setup::{NAMESPACE, RELEASE_NAME, Setup};
pub(crate) use self::source::Source;
use crate::assertion::Assertion;
use crate::error::Error;

/// One document of a suite file.
pub(crate) struct Suite {
    pub name: String,
    pub source: Arc<Source>,
    pub snapshot_file: PathBuf,
    /// The jobs, or why there are none to run.
    pub jobs: Result<Vec<Job>, Error>,
    /// The keys that are ignored.
    pub warnings: Vec<Error>,
}

/// One item of `tests`.
pub(crate) struct Job {
    pub name: String,
    /// Where it is in the suite's file.
    pub offset: usize,
    pub plan: Plan,
}

pub(crate) enum Plan {
    Run(Box<Test>),
    Skip(String),
    /// An error in one job leaves the suite's others to run.
    Malformed(Error),
}

pub(crate) struct Test {
    pub subject: Subject,
    pub setup: Setup,
    pub assertions: Vec<Assertion>,
}

/// What a job renders.
pub(crate) enum Subject {
    Templates(Arc<Templates>),
    /// Template text of the job's own, which can call the chart's helpers.
    Inline {
        name: String,
        text: String,
    },
}

/// The files that a suite asks for.
pub(crate) struct Templates {
    included: Vec<TemplateName>,
    excluded: Vec<TemplateName>,
    pub with_crds: bool,
}

impl Templates {
    pub fn includes(&self, file: &str) -> bool {
        self.included.iter().any(|name| name.occurs_in(file)) && !self.excludes(file)
    }

    pub fn excludes(&self, file: &str) -> bool {
        self.excluded.iter().any(|name| name.occurs_in(file))
    }
}
