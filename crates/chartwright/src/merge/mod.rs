//! From a chart and the user's values to the charts that render and the values that they see.
//!
//! Helm shares maps between the steps of its merge, and templates can see the effect. So the work is done on the
//! arena's maps, which are references, in the same steps: aliases and conditions from the top down,
//! imports from the bottom up, and then the user's values over it all.

mod chart_tree;
mod conditions;
mod graph;
mod imports;
mod layers;
mod maps;

pub use chart_tree::ChartInstance;
use chartwright_template::{Context, Map};
use chartwright_yaml::internal::TreeInternals;
pub(crate) use graph::{ChartGraph, ListedDependency, NodeId};
pub(crate) use imports::import_paths;
pub(crate) use maps::descend_path;

use crate::{Chart, Result, Sources, Values};

/// The enabled charts, and the root's `.Values`, which holds those of the others.
pub(crate) fn merge<'a>(
    cx: Context<'a>,
    chart: &'a Chart,
    values: &'a Values,
    sources: &'a Sources,
) -> Result<(ChartGraph<'a>, Map<'a>)> {
    let graph = enabled_charts(cx, chart, values, sources)?;
    let merged = Map::from_tree(cx, values.as_map(), 0);
    graph.fill_in(ChartGraph::ROOT, merged, maps::Nulls::Delete)?;
    Ok((graph, merged))
}

/// The values of a release as Helm stores it, which is without its subcharts.
pub(crate) fn stored<'a>(
    cx: Context<'a>,
    chart: &'a Chart,
    values: &'a Values,
    sources: &'a Sources,
) -> Result<Map<'a>> {
    let defaults = enabled_charts(cx, chart, values, sources)?.defaults(ChartGraph::ROOT)?;
    let merged = Map::from_tree(cx, values.as_map(), 0);
    maps::underlay(cx, merged, defaults, maps::Nulls::Delete)?;
    Ok(merged)
}

/// The graph once conditions and imports are applied.
fn enabled_charts<'a>(
    cx: Context<'a>,
    chart: &'a Chart,
    values: &'a Values,
    sources: &'a Sources,
) -> Result<ChartGraph<'a>> {
    chart.check_defaults(cx.helm())?;
    values.check_read_as(cx.helm())?;
    let mut graph = ChartGraph::new(cx, chart, sources)?;
    graph.nodes[ChartGraph::ROOT].merged_defaults =
        values.replaced_defaults().map(|defaults| Map::from_tree(cx, defaults, 0));
    graph.apply_conditions(ChartGraph::ROOT, Map::from_tree(cx, values.as_map(), 0), &[])?;
    graph.import_values(ChartGraph::ROOT)?;
    Ok(graph)
}

/// Every chart under each of its aliases, whatever the conditions and tags say.
pub(crate) fn all_charts<'a>(
    cx: Context<'a>,
    chart: &'a Chart,
    sources: &'a Sources,
) -> Result<ChartGraph<'a>> {
    let mut graph = ChartGraph::new(cx, chart, sources)?;
    graph.apply_all_aliases(ChartGraph::ROOT)?;
    Ok(graph)
}

/// The user's values over the root's own defaults, with no regard for subcharts.
pub(crate) fn over_own_defaults<'a>(
    cx: Context<'a>,
    chart: &'a Chart,
    values: &'a Values,
) -> Result<Map<'a>> {
    let merged = Map::from_tree(cx, values.as_map(), 0);
    if let Some(defaults) = chart.default_values(cx.helm())?.as_map() {
        maps::underlay(cx, merged, Map::from_tree(cx, defaults, 0), maps::Nulls::Delete)?;
    }
    Ok(merged)
}
