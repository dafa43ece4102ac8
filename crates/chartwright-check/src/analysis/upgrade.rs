//! The two sides of an upgrade, which differ from an install in what the cluster has already.

use chartwright::ReleaseBuilder;
use chartwright::internal::ReleaseBuilderInternals;
use chartwright_kube::{Object, ObjectSet, Text};

use super::{Analysis, Options};

impl Analysis {
    /// The objects of a release that cannot be rendered again.
    pub fn of_stored(options: &Options, texts: Vec<Text>, namespace: &str) -> Analysis {
        Analysis::new(options, ObjectSet::new(texts, namespace), Vec::new())
    }

    /// The release as `helm upgrade` renders it. The cluster serves the CRDs that are `installed`,
    /// and not those of the chart's `crds`.
    pub fn of_upgrade(
        options: &Options,
        settings: ReleaseBuilder,
        crds: Vec<Text>,
        installed: &[Object<'_>],
    ) -> Analysis {
        let version = settings.effective_kube_version();
        let mut catalog = options.catalog((version.major(), version.minor()));
        catalog.add_crds(installed);
        let settings = settings.served_api_versions(options.served_apis(&catalog).into());
        Analysis::render(options, settings, crds)
    }
}
