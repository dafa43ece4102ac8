//! What the other chartwright crates need and users do not. None of it is promised to stay.

use crate::{Manifest, Release, ReleaseBuilder, RenderedFile, Result};

/// The files of `crds/` in the chart and its enabled subcharts. No template runs.
pub fn crd_files(settings: &ReleaseBuilder) -> Result<Vec<RenderedFile>> {
    settings.crd_files()
}

pub use crate::merge::ChartInstance;

/// The chart and the subcharts that the values leave enabled.
pub fn enabled_charts(settings: &ReleaseBuilder) -> Result<Vec<ChartInstance>> {
    settings.enabled_charts()
}

/// The chart and all its subcharts, enabled or not.
pub fn all_charts(settings: &ReleaseBuilder) -> Result<Vec<ChartInstance>> {
    settings.all_charts()
}

/// The documents that Helm leaves out of a release because it does not know their hook.
pub fn dropped_hooks(release: &Release) -> &[Manifest] {
    &release.dropped_hooks
}

/// Makes a template print nothing, even one that does not parse, so that the others can run.
pub fn leave_out(settings: &mut ReleaseBuilder, template: &str) {
    settings.left_out.push(template.to_owned());
}
