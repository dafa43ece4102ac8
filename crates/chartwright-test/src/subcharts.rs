//! A chart and the subcharts that a release enables.

use chartwright::{Chart, ReleaseBuilder};

use crate::suite::Scope;

/// The chart first. A subchart is there once for each of its aliases.
pub(crate) fn enabled(release: &ReleaseBuilder) -> chartwright::Result<Vec<(Scope, Chart)>> {
    let root = release.chart();
    let enabled = match root.subcharts().len() {
        0 => Vec::new(),
        _ => release.enabled_subcharts()?,
    };
    let mut charts = Vec::new();
    let mut pending = vec![(Scope::root(root.name()), root.clone())];
    while let Some((scope, chart)) = pending.pop() {
        let first_child = pending.len();
        for subchart in chart.subcharts() {
            let scopes = names(&chart, &subchart).into_iter().map(|name| scope.subchart(name));
            let scopes = scopes.filter(|scope| enabled.iter().any(|path| path == scope.prefix()));
            pending.extend(scopes.map(|scope| (scope, subchart.clone())));
        }
        pending[first_child..].reverse();
        charts.push((scope, chart));
    }
    Ok(charts)
}

/// A chart renders without its dependencies, as in helm-unittest, so this is only a likely cause.
pub(crate) fn missing_dependencies(chart: &Chart) -> Option<String> {
    let missing = chart.check_dependencies().err()?;
    Some(format!("{}; run `render dependency build`", missing.message()))
}

fn names<'c>(parent: &'c Chart, subchart: &'c Chart) -> Vec<&'c str> {
    let listed = parent.metadata().dependencies.iter();
    let aliases = listed.filter(|it| it.name == subchart.name() && it.effective_name() != it.name);
    let aliases = aliases.map(|dependency| dependency.effective_name());
    [subchart.name()].into_iter().chain(aliases).collect()
}
