//! From a chart and the user's values to the charts that render and the values that they see.
//!
//! Helm shares maps between the steps of its merge, and charts can tell. So the work is done on the
//! arena's maps, which are references, in the same steps: aliases and switches from the top down,
//! imports from the bottom up, and then the user's values over it all.

mod family;
mod imports;
mod layers;
mod maps;
mod switches;

use chartwright_template::{Context, Map};

pub(crate) use family::{Family, Listed, MemberId};
pub(crate) use imports::import_paths;
pub(crate) use maps::descend_path;

use crate::{Chart, Result, Sources, Values};

/// The enabled charts, and the root's `.Values`, which holds those of the others.
pub(crate) fn merge<'a>(
    cx: Context<'a>,
    chart: &'a Chart,
    values: &'a Values,
    sources: &'a Sources,
) -> Result<(Family<'a>, Map<'a>)> {
    chart.check_defaults(cx.helm())?;
    values.check_read_as(cx.helm())?;
    let user_values = || Map::from_tree(cx, values.as_map(), 0);
    let mut family = Family::new(cx, chart, sources)?;
    family.apply_switches(Family::ROOT, user_values(), &[])?;
    family.import_values(Family::ROOT)?;
    let merged = user_values();
    family.fill_in(Family::ROOT, merged, maps::Nulls::Delete)?;
    Ok((family, merged))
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
