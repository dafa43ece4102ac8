//! How much a check looked at.

use std::fmt;
use std::ops::AddAssign;

use chartwright_kube::Object;
use chartwright_kube::phrases::counted;
use chartwright_kube::schema::Catalog;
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
        let mut counts = ObjectCounts { skipped: analysis.skipped_hooks(), ..Default::default() };
        let catalog = analysis.catalog();
        analysis.objects().all().iter().for_each(|object| counts.add(object, &catalog));
        counts
    }

    pub(crate) fn add<'a>(&mut self, object: &Object<'a>, catalog: &Catalog<'a>) {
        match catalog.define(object).is_err_and(|why| !why.code.is_refusal()) {
            true => self.unchecked += 1,
            false => self.checked += 1,
        }
    }
}

impl AddAssign<&ObjectCounts> for ObjectCounts {
    fn add_assign(&mut self, other: &ObjectCounts) {
        self.checked += other.checked;
        self.unchecked += other.unchecked;
        self.skipped += other.skipped;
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
