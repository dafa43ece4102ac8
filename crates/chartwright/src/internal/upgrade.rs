//! What a prediction of `helm upgrade` needs of a render.

use std::time::SystemTime;

use chartwright_template::Lookup;

use crate::{Chart, MergedValues, ReleaseBuilder, Result, Values};

/// The release's name and its namespace.
pub fn identity(settings: &ReleaseBuilder) -> (&str, &str) {
    (&settings.name, &settings.namespace)
}

/// The same settings for another chart.
pub fn with_chart(mut settings: ReleaseBuilder, chart: Chart) -> ReleaseBuilder {
    settings.chart = chart;
    settings
}

/// What answers `lookup`, if anything does.
pub fn lookup_of(settings: &ReleaseBuilder) -> Option<Lookup> {
    settings.host.lookup.clone()
}

/// The time that `now` gives, if it is fixed.
pub fn time_of(settings: &ReleaseBuilder) -> Option<SystemTime> {
    settings.host.now
}

/// Makes random text and keys predictable and quick to make, and different for each `draw` from 0
/// to 3. Only for a render whose output is examined, and never shown or installed.
pub fn with_draw(settings: ReleaseBuilder, draw: u8) -> ReleaseBuilder {
    let mut settings = settings.quick_secrets().seed(draw.into());
    settings.host.placeholder_set = draw;
    settings
}

/// The values that `--reuse-values` finds in a release that was installed with these settings: the
/// user's over the root chart's, which hold those of the subcharts if it lists any.
pub fn stored_values(settings: &ReleaseBuilder) -> Result<MergedValues> {
    settings.stored_values()
}

/// The `given` values over those that a release was `installed` with. A null removes such a value.
pub fn over_installed(given: Values, installed: &Values) -> Values {
    given.over_installed(installed)
}

/// The same values, with which `defaults` stand in the place of the root chart's `values.yaml`.
pub fn with_defaults(values: Values, defaults: MergedValues) -> Values {
    values.with_defaults(defaults)
}
