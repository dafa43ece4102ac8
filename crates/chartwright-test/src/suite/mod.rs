//! Suite files: finding them, and reading them into jobs that are ready to run.

mod discover;
mod fields;
mod post_renderer;
mod provider;
mod read;
mod scope;
mod set;
mod setup;
mod templated;

use std::path::PathBuf;
use std::sync::Arc;

use crate::assertion::Assertion;
use crate::error::Error;

pub(crate) use self::discover::discover;
pub(crate) use self::fields::{Field, Fields, Source, suggestion};
pub(crate) use self::post_renderer::MERGED;
pub(crate) use self::scope::{Scope, TemplateName};
pub(crate) use self::setup::{NAMESPACE, RELEASE_NAME, Setup};

/// One document of a suite file.
#[derive(Debug)]
pub(crate) struct Suite {
    pub name: String,
    pub source: Arc<Source>,
    pub snapshot_file: PathBuf,
    /// The jobs, or why there are none to run.
    pub jobs: Result<Vec<Job>, Error>,
}

/// One item of `tests`.
#[derive(Debug)]
pub(crate) struct Job {
    pub name: String,
    pub plan: Plan,
}

#[derive(Debug)]
pub(crate) enum Plan {
    Run(Box<Test>),
    Skip(String),
    /// A fault in one job leaves the suite's others to run.
    Malformed(Error),
}

#[derive(Debug)]
pub(crate) struct Test {
    pub subject: Subject,
    pub setup: Setup,
    pub assertions: Vec<Assertion>,
}

/// What a job renders.
#[derive(Debug)]
pub(crate) enum Subject {
    Templates(Arc<Templates>),
    /// Template text of the job's own, which can call the chart's helpers.
    Inline {
        name: String,
        text: String,
    },
}

/// The files that a suite asks for.
#[derive(Debug)]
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
