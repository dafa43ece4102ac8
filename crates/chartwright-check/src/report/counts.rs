//! How much a check looked at.

use std::fmt;

use chartwright_kube::phrases::counted;
use serde::Serialize;

use crate::analysis::Analysis;

/// How many objects a check had.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ObjectCounts {
    /// Those that were held against the schema of their kind.
    pub checked: usize,
    /// Those whose kind has no schema at hand, such as a custom resource without its CRD.
    pub unchecked: usize,
    /// The hooks that the caller left out.
    pub skipped: usize,
}

impl ObjectCounts {
    pub(crate) fn of(analysis: &Analysis) -> ObjectCounts {
        let (objects, catalog) = (analysis.objects().all(), analysis.catalog());
        let is_unchecked = |it: &_| catalog.define(it).is_err_and(|why| !why.code.is_refusal());
        let unchecked = objects.iter().filter(|it| is_unchecked(it)).count();
        let checked = objects.len() - unchecked;
        ObjectCounts { checked, unchecked, skipped: analysis.skipped_hooks() }
    }
}

/// A line for the end of a report.
impl fmt::Display for ObjectCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} checked", counted(self.checked, "object"))?;
        if self.unchecked > 0 {
            write!(f, ", {} not checked for want of a schema", self.unchecked)?;
        }
        if self.skipped > 0 {
            write!(f, ", {} left out", counted(self.skipped, "hook"))?;
        }
        Ok(())
    }
}
