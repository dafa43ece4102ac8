//! A chart as it is written, for the rules that look at every branch.

use chartwright::internal::ValuesInternals;
use chartwright::trace::Site;
use chartwright::{Chart, HelmVersion, ReleaseBuilder, Tree};

use super::Analysis;
use super::templates::family;
use super::usage::Usage;

#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub settings: &'a ReleaseBuilder,
    pub helm: HelmVersion,
    pub chart: &'a Chart,
    /// That chart, and then all its subcharts.
    pub family: &'a [Chart],
    /// Its own `values.yaml`.
    pub defaults: &'a Tree,
    pub usage: &'a Usage,
}

impl Analysis {
    /// There is none in the trials of an exploration, each of which would find the same.
    pub fn written(&self) -> Option<Written<'_>> {
        let (settings, usage) = (self.settings()?, self.usage.as_ref()?);
        let helm =
            self.rendering().map_or_else(HelmVersion::default, |it| it.release.helm_version());
        let chart = Some(settings.chart()).filter(|it| !it.metadata().is_library())?;
        let (family, usage) = &**usage.get_or_init(|| {
            self.once_per_chart("usage", || {
                let family = family(chart);
                let usage = Usage::of(&family, helm);
                (family, usage)
            })
        });
        let (usage, defaults) = (usage.as_ref()?, chart.default_values(helm).ok()?);
        Some(Written { settings, helm, chart, family, defaults, usage })
    }

    /// The same for the rules that only a chart's author can satisfy. There is none for a chart that
    /// a controller fetches.
    pub fn own_chart(&self) -> Option<Written<'_>> {
        if self.options.is_chart_fetched { None } else { self.written() }
    }

    /// The same analysis, with nothing [written](Self::written).
    pub fn of_render_only(self) -> Analysis {
        Analysis { usage: None, ..self }
    }

    /// Whether the render came to a site. The first question costs another render.
    pub fn has_run(&self, site: Site) -> bool {
        self.rendering().is_some_and(|it| it.execution().has_run(site))
    }
}

impl<'a> Written<'a> {
    /// What the user gives at a path, or else its default.
    pub fn value(self, keys: &[&str]) -> Option<&'a Tree> {
        let (first, rest) = keys.split_first()?;
        let given = self.settings.user_values().as_map().get(*first);
        let given = given.and_then(|it| it.get_path(rest.iter().copied()));
        given.or_else(|| self.defaults.get_path(keys.iter().copied()))
    }
}
