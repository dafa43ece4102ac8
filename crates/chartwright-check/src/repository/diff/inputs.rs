//! Whether a release is made of the same as before.
//!
//! Such a release is not upgraded. A diff of it would still show what is random, as a lost password.

use chartwright::internal::upgrade::identity;
use chartwright::internal::{ReleaseBuilderInternals, ValuesInternals};
use chartwright::{Chart, ReleaseBuilder};
use chartwright_project::ReleaseSpec;

use crate::analysis::family;

pub(super) fn are_the_same([old, new]: [(&ReleaseSpec, &ReleaseBuilder); 2]) -> bool {
    let settings = |(spec, release): (&ReleaseSpec, &ReleaseBuilder)| {
        let flags = (spec.no_hooks, spec.skip_tests, spec.include_crds, spec.installer);
        let kube_version = release.effective_kube_version().to_string();
        (flags, spec.apply.clone(), spec.api_versions.clone(), kube_version)
    };
    let [old_charts, new_charts] = [old.1, new.1].map(|it| family(it.chart()));
    identity(old.1) == identity(new.1)
        && old.1.user_values().as_map() == new.1.user_values().as_map()
        && settings(old) == settings(new)
        && files(&old_charts).eq(files(&new_charts))
}

fn files(charts: &[Chart]) -> impl Iterator<Item = (&str, &[u8])> {
    let files = charts.iter().flat_map(|chart| chart.files()).map(|it| (it.name(), it.bytes()));
    // The files of subcharts come with those, whether they are packed or not.
    files.filter(|(name, _)| {
        !name.starts_with("ci/") && !name.starts_with("charts/") && *name != "README.md"
    })
}
