//! A chart and the subcharts that a release enables.

use chartwright::internal::{ChartInstance, enabled_charts};
use chartwright::{Chart, ReleaseBuilder};

use crate::suite::Scope;

/// The chart first. A subchart is there once for each of its aliases.
pub(crate) fn enabled(release: &ReleaseBuilder) -> chartwright::Result<Vec<(Scope, Chart)>> {
    let root = release.chart();
    let root_scope = Scope::root(root.name());
    if root.subcharts().len() == 0 {
        return Ok(vec![(root_scope, root.clone())]);
    }
    let with_scope = |instance: ChartInstance| {
        let scope = instance.section.iter().fold(root_scope.clone(), |it, name| it.subchart(name));
        // Under Helm 3, an unlisted subchart of an aliased chart has no files under the alias.
        (scope.prefix() == instance.path).then_some((scope, instance.chart))
    };
    Ok(enabled_charts(release)?.into_iter().filter_map(with_scope).collect())
}

/// A chart renders without its dependencies, as in helm-unittest, so this is only a likely cause.
pub(crate) fn missing_dependencies(chart: &Chart) -> Option<String> {
    let missing = chart.check_dependencies().err()?;
    Some(format!("{}; run `render dependency build`", missing.message()))
}
