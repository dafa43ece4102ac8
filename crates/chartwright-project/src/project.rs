//! Everything that is to be checked in a folder of a repository.

use std::path::{Path, PathBuf};

use crate::discovery::{self, LocalChart, environments, listed};
use crate::paths::{absolute, tidy};
use crate::{Found, Inputs, Problem, Settings, gitops};

/// The charts and releases that are found from a folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// The folder that was searched. The working folder is the empty path.
    pub folder: PathBuf,
    /// The charts in it, with the library charts.
    pub charts: Vec<LocalChart>,
    /// The releases: those that the charts' folders imply, then those that are declared.
    pub found: Found,
}

/// Some of what a [`Project`] has found, by index and in its order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Indexes into [`Found::releases`].
    pub releases: Vec<usize>,
    /// Indexes into [`Found::manifests`].
    pub manifests: Vec<usize>,
}

impl Project {
    /// Searches `folder`. What cannot be read is among the [problems](Found::problems).
    pub fn load(folder: &Path, settings: &Settings, inputs: &dyn Inputs) -> Self {
        let (folder, overlay) = (tidy(folder), inputs.overlay());
        let (files, problems) = discovery::files(&folder, settings);
        let charts = discovery::charts(&files, settings, &overlay);

        let mut declared = listed::releases(&folder, settings, &overlay);
        declared.extend(gitops::find(&folder, &files, settings, inputs));
        environments::add_charts(&charts, settings, &mut declared);
        if absolute(&settings.root).starts_with(absolute(&folder)) {
            declared.problems.extend(environments::unmatched_charts(settings, &charts));
            declared.problems.extend(environments::unmatched_values(settings, &declared.releases));
        }

        let mut found = Found { problems, ..Found::default() };
        for chart in charts.iter().filter(|it| !it.is_library) {
            chart.add_releases(settings, &mut found);
        }
        found.extend(declared);
        Self { folder, charts, found }
    }

    /// The charts alone, as [`load`](Self::load) finds them.
    pub fn charts(folder: &Path, settings: &Settings) -> Result<Vec<LocalChart>, Problem> {
        let (files, problems) = discovery::files(folder, settings);
        let charts = discovery::charts(&files, settings, &Default::default());
        problems.into_iter().next().map_or(Ok(charts), Err)
    }

    /// Selects all that was found.
    pub fn everything(&self) -> Selection {
        let Found { releases, manifests, .. } = &self.found;
        Selection {
            releases: (0..releases.len()).collect(),
            manifests: (0..manifests.len()).collect(),
        }
    }

    /// Selects the releases and manifests of one environment.
    pub fn environment(&self, name: &str, settings: &Settings) -> Selection {
        let is_it = |found: Option<&crate::Environment>| found.is_some_and(|it| *it.name == *name);
        let mut selection = self.everything();
        selection.releases.retain(|&at| is_it(settings.environment_of(&self.found.releases[at])));
        selection.manifests.retain(|&at| {
            let cluster = self.found.manifests[at].cluster.as_deref();
            is_it(cluster.and_then(|it| settings.environment_named(it)))
        });
        selection
    }
}
