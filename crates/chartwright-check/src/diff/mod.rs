//! What `helm upgrade` will change, whether it will be refused, and what data it destroys.
//!
//! ```
//! use chartwright::{Chart, Values};
//! use chartwright_check::diff::Upgrade;
//! use chartwright_check::{Checker, Code};
//!
//! let claim = "\
//! apiVersion: v1
//! kind: PersistentVolumeClaim
//! metadata: {name: data}
//! spec:
//!   accessModes: [ReadWriteOnce]
//!   resources: {requests: {storage: {{ .Values.size }}}}";
//! let chart = Chart::from_files([
//!     ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0"),
//!     ("templates/claim.yaml", claim),
//! ])?;
//! let old = chart.release("shop").values(Values::from_yaml("size: 2Gi")?);
//! let new = chart.release("shop").values(Values::from_yaml("size: 1Gi")?);
//!
//! let diff = Checker::new().upgrade(&Upgrade::new(old, new));
//!
//! assert_eq!(diff.changes()[0].fields[0].path, "spec.resources.requests.storage");
//! assert_eq!(diff.report().diagnostics()[0].code, Code::ImmutableField);
//! # Ok::<(), chartwright::Error>(())
//! ```

mod causes;
mod change;
mod changed_values;
mod comparison;
mod dropped_values;
mod failures;
mod generated;
mod installed;
mod lookup;
mod manifests;
mod masking;
mod passwords;
mod refusals;
mod release_secret;
mod report;
mod review;
mod sides;
mod successors;
mod upgrade;
mod whole_release;

pub use self::change::{
    Action, Cause, CauseKind, Change, ChangedDefault, FieldChange, Line, Restart,
};
pub use self::installed::{Installed, InstalledError};
pub use self::report::{Diff, ManifestsDiff, ReleaseDiff, ReleaseStatus, RepositoryDiff};
pub use self::upgrade::{Upgrade, ValueReuse};
use crate::checker::Checker;

impl Checker {
    /// Renders both sides of an upgrade and compares them. A side that does not render is a finding.
    ///
    /// [`no_hooks`](Self::no_hooks) is the upgrade's: the old side was installed with its hooks.
    pub fn upgrade(&self, upgrade: &Upgrade) -> Diff {
        let preserves = self.options.apply.reuse_values && !upgrade.is_removal;
        let preserving = preserves.then(|| upgrade.clone().reuse(ValueReuse::Reuse));
        let upgrade = preserving.as_ref().unwrap_or(upgrade);
        let diff = match sides::render(&self.options, upgrade) {
            Ok((old, new)) => comparison::compare(&self.options, upgrade, &old, &new),
            Err(report) => Diff::of_report(*report),
        };
        Diff { report: self.policy.apply(diff.report), ..diff }
    }
}
