//! Renders the two sides as an install and a later upgrade would.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use chartwright::ReleaseBuilder;
use chartwright::internal::upgrade::{identity, time_of, with_draw};
use chartwright_kube::{Text, update};

use super::generated::Reruns;
use super::installed::Record;
use super::upgrade::Upgrade;
use super::{failures, lookup};
use crate::analysis::{Analysis, Options, chart_crds, is_chart_crd};
use crate::report::Report;

/// From the install to the upgrade: a time stamp changes, and a date does not.
const BETWEEN_SIDES: Duration = Duration::from_secs(61);
const HOUR: u64 = 3600;

pub(super) struct Side {
    pub analysis: Analysis,
    /// The chart and the values, if they are known.
    pub settings: Option<ReleaseBuilder>,
    pub reruns: Reruns,
    /// The numbers of the texts that are files of `crds/`.
    pub crds_folder: Vec<usize>,
}

impl Side {
    pub fn objects(&self) -> update::Side<'_> {
        update::Side { objects: self.analysis.objects(), crds_folder: &self.crds_folder }
    }

    /// Objects that come from no chart.
    pub fn unrendered(analysis: Analysis) -> Side {
        Side { analysis, settings: None, reruns: Reruns::new(0), crds_folder: Vec::new() }
    }

    fn rendered(analysis: Analysis, draw: u8) -> Side {
        let numbers = analysis.objects().texts().iter().map(Text::number);
        Side {
            crds_folder: numbers.filter(|&number| is_chart_crd(number)).collect(),
            settings: analysis.settings().cloned(),
            reruns: Reruns::new(draw + 2),
            analysis,
        }
    }
}

/// The old and the new side, or the report that says which does not render.
pub(super) fn render(options: &Options, upgrade: &Upgrade) -> Result<(Side, Side), Box<Report>> {
    // An Application stays the same one under another release name or namespace.
    if let Some(reason) = upgrade.contradiction().filter(|_| !options.is_argo()) {
        return Err(Box::new(Report::bad_input(reason)));
    }
    let options = &Options { no_hooks: false, skip_tests: false, ..options.clone() };
    let time = start_of_hour(time_of(&upgrade.new).unwrap_or_else(SystemTime::now));
    let values = upgrade.values().map_err(|error| failures::of_old_error(&error))?;
    let mut new = with_draw(upgrade.new.clone().values(values), 1).now(time + BETWEEN_SIDES);
    if !options.is_argo() {
        new = new.upgrade(true).revision(upgrade.old.next_revision());
    }
    let new_crds = chart_crds(&new);

    let old = match &upgrade.old.0 {
        Record::Chart(settings) => {
            let settings = with_draw(ReleaseBuilder::clone(settings), 0).now(time);
            let post_rendering = upgrade.old_post_rendering.clone();
            let mut options = Options { post_rendering, ..options.clone() };
            if identity(&settings).1 != identity(&new).1 {
                options.apply.namespace = None;
            }
            Side::rendered(Analysis::of_install(&options, &settings), 0)
        }
        Record::Secret(stored) => {
            let own =
                Vec::from_iter(new.chart().files().filter(|it| it.name().starts_with("crds/")));
            let of_subcharts =
                new_crds.iter().filter(|it| own.iter().all(|own| own.path() != it.name()));
            let crds = [chart_crds(&stored.settings), of_subcharts.cloned().collect()].concat();
            self::stored(options, upgrade, stored.texts.clone(), &crds)
        }
        Record::Manifest(text) => stored(options, upgrade, vec![text.clone()], &new_crds),
    };
    failures::of_old_side(&old.analysis)?;

    let new = if options.is_argo() { new } else { lookup::seeing(new, &old, options) };
    let analysis = Analysis::of_upgrade(options, new, new_crds, old.analysis.objects().all());
    failures::of_new_side(&analysis, upgrade)?;
    Ok((old, Side::rendered(analysis, 1)))
}

/// Helm keeps no record of some files of `crds/`. The new chart's stand in for them.
fn stored(options: &Options, upgrade: &Upgrade, mut texts: Vec<Text>, crds: &[Text]) -> Side {
    let first = texts.len();
    let crds = Vec::from_iter(crds.iter().map(|it| (it.name(), it.as_str())));
    texts.extend(Text::parse_all(first, &crds));
    let namespace = identity(&upgrade.new).1;
    Side {
        crds_folder: (first..texts.len()).collect(),
        analysis: Analysis::of_stored(options, texts, namespace),
        settings: upgrade.old.settings().cloned(),
        reruns: Reruns::new(0),
    }
}

/// So that the result does not depend on whether an hour or a day ends between the sides.
fn start_of_hour(time: SystemTime) -> SystemTime {
    let seconds = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    UNIX_EPOCH + Duration::from_secs(seconds - seconds % HOUR)
}
