//! What the other chartwright crates need and users do not. None of it is promised to stay.

mod methods;
pub mod upgrade;

use std::ops::Range;
use std::sync::Arc;

pub use chartwright_template::internal::{CommandDifferences, RenderingDifferences};
pub use chartwright_template::semver;
pub use chartwright_template::trace::Definition;
use chartwright_template::{Place, Template};
pub use chartwright_yaml::internal::TreeInternals;
pub use chartwright_yaml::{TreeData, TreeMap};

pub use self::methods::*;
pub use crate::atomic_file::{TEMPORARY_PREFIX, write_all, write_file};
pub use crate::chart::{ChartFolder, Overlay};
pub use crate::merge::ChartInstance;
pub use crate::protected::ProtectedPaths;
pub use crate::real_path::real_path;
pub use crate::render::{WatchedRender, check_release_name, name_from_template};
pub use crate::schema::SchemaViolation;
pub use crate::stale_files::FolderOwner;
pub use crate::subprocess::pipe_through;
pub use crate::trace::diagnose::Explanation;
pub use crate::trace::layout::style_faults;
pub use crate::trace::repair::{Mistake, Repair, SourceEdit};
use crate::trace::{Trace, UnreadValue};
use crate::{Chart, ChartFile, Manifest, Origin, Release, ReleaseBuilder, RenderedFile, Result};

/// The files of `crds/` in the chart and its enabled subcharts. No template runs.
pub fn crd_files(settings: &ReleaseBuilder) -> Result<Vec<RenderedFile>> {
    settings.crd_files()
}

/// The documents in the release's files of `crds/`. Their file index is a position among those.
pub fn crd_manifests(release: &Release) -> Result<Vec<Manifest>> {
    release.crd_manifests()
}

/// Adds `remark` to the names of the flags that `values` has beyond those of `earlier`.
pub fn mark_later_flags(
    values: crate::Values,
    earlier: &crate::Values,
    remark: &str,
) -> crate::Values {
    values.with_later_sources_marked(earlier, remark)
}

/// Leaves only the documents for which `keep` is true in the release's files of `crds/`.
pub fn retain_in_crds(release: &mut Release, keep: impl Fn(&[u8]) -> bool) {
    release.retain_in_crds(keep);
}

/// The chart and the subcharts that the values leave enabled.
pub fn enabled_charts(settings: &ReleaseBuilder) -> Result<Vec<ChartInstance>> {
    settings.enabled_charts()
}

/// The chart and all its subcharts, enabled or not.
pub fn all_charts(settings: &ReleaseBuilder) -> Result<Vec<ChartInstance>> {
    settings.all_charts()
}

/// The files in a chart's own `templates/`, each with its parse if it has one.
pub fn parsed_templates(chart: &Chart) -> impl Iterator<Item = (ChartFile<'_>, Option<&Template>)> {
    chart.parsed_templates()
}

/// Those of `values` that no template of the release can read, in any branch.
pub fn unread_among(settings: &ReleaseBuilder, values: &TreeMap) -> Vec<UnreadValue> {
    settings.unread_among(values)
}

/// The line of a chart's `.helmignore` that would leave out a file of this name.
pub fn ignoring_line(chart: &Chart, name: &str) -> Option<Origin> {
    let file = chart.file(".helmignore")?;
    let offset = crate::chart::ignoring_line(file.bytes(), name)?;
    Some(Origin::new(file.source_number(), offset.try_into().ok()?))
}

/// Whether `.Files.Glob` finds nothing for a pattern.
pub fn glob_finds_nothing(chart: &Chart, pattern: &str) -> bool {
    let glob = crate::glob::Glob::files(pattern);
    !plain_files(chart).any(|file| glob.matches(file.name()))
}

/// What a chart's `.Files` holds.
pub fn plain_files(chart: &Chart) -> impl Iterator<Item = ChartFile<'_>> {
    chart.unit().plain_files.iter().map(|&number| chart.store().file(chart.unit(), number))
}

/// The documents that Helm leaves out of a release because it does not know their hook.
pub fn dropped_hooks(release: &Release) -> &[Manifest] {
    &release.dropped_hooks
}

/// Makes a template print nothing, even one that does not parse, so that the others can run.
pub fn leave_out(settings: &mut ReleaseBuilder, template: &str) {
    settings.left_out.push(template.to_owned());
}

/// Each likely cause of a render that fails because its output is not a manifest, the likeliest
/// first. Whoever knows what a good object is can choose better than that order.
pub fn explain_output(settings: &ReleaseBuilder) -> Vec<Explanation> {
    settings.explain_output()
}

/// The edits that best repair a `document` of a rendered file, which is YAML but has the wrong
/// shape at `fault_offsets`: at most `most`, the likeliest first. Each leaves the same faults.
///
/// `judge` is given each repair with the text that it would make. It returns the faults that
/// remain, the fewer the better, or `None` if the text is no better than before.
pub fn find_repairs<T: Ord>(
    trace: &Trace,
    file: &RenderedFile,
    document: Range<usize>,
    fault_offsets: &[usize],
    most: usize,
    judge: impl FnMut(&Repair, &[u8]) -> Option<T>,
) -> Vec<(Repair, T)> {
    trace.find_shape_repairs(file, document, fault_offsets, most, judge)
}

/// The innermost place in a file at which a template failed.
pub fn failed_at(error: &crate::Error) -> Option<Origin> {
    error.cause()?.frames().iter().find_map(|frame| match frame.place {
        Place::Source(source) => Some(Origin::new(source, frame.span.start.try_into().ok()?)),
        Place::Tpl { .. } => None,
    })
}

/// Makes what the last flag has set point at an offset in a file that asks for that flag.
pub fn written_at(
    values: crate::Values,
    file: String,
    text: Arc<[u8]>,
    offset: u32,
) -> crate::Values {
    values.written_at(file, text, offset)
}

/// The place in a template that printed a line of a file, and that of the value in the line which
/// is nearest to the user.
pub fn origins_of_line(
    trace: &Trace,
    file: &RenderedFile,
    line: Range<usize>,
) -> [Option<Origin>; 2] {
    trace.origins_of_line(file, line)
}

/// The user's values files and flags, each with its source number.
pub fn values_sources(sources: &crate::Sources) -> impl Iterator<Item = (u32, &crate::Source)> {
    (crate::source::FIRST_VALUES_SOURCE..).zip(sources.values.iter().map(AsRef::as_ref))
}

/// Gives the release another name.
pub fn rename(settings: &mut ReleaseBuilder, name: &str) {
    name.clone_into(&mut settings.name);
}
