//! Settings for releases that this library describes itself.

use std::fmt;
use std::sync::Arc;

use chartwright::ReleaseBuilder;

/// Changes each release of a batch, a lint or a test run: its limits, say, or its clock.
///
/// ```
/// let mut linter = chartwright_check::lint::Linter::default();
/// linter.adjustment = chartwright_check::Adjustment::new(|release| release.namespace("dev"));
/// ```
#[derive(Clone)]
pub struct Adjustment(Arc<dyn Fn(ReleaseBuilder) -> ReleaseBuilder + Send + Sync>);

impl Adjustment {
    /// `change` may be called from several threads.
    pub fn new(change: impl Fn(ReleaseBuilder) -> ReleaseBuilder + Send + Sync + 'static) -> Self {
        Self(Arc::new(change))
    }

    /// The release with the change made.
    pub fn apply(&self, release: ReleaseBuilder) -> ReleaseBuilder {
        (self.0)(release)
    }
}

/// Changes nothing.
impl Default for Adjustment {
    fn default() -> Self {
        Self::new(|release| release)
    }
}

impl fmt::Debug for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Adjustment").finish_non_exhaustive()
    }
}
