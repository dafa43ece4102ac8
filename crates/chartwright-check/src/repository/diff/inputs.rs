//! Whether a release is made of the same as before.
//!
//! Such a release is not upgraded. A diff of it would still show what is random, as a lost password.

use chartwright::internal::upgrade::identity;
use chartwright::internal::{ReleaseBuilderInternals, ValuesInternals};
use chartwright::{Chart, ReleaseBuilder, Values};
use chartwright_project::ReleaseSpec;

use super::revision::Revision;
use crate::analysis::family;

type Declared<'a> = (&'a Revision<'a>, &'a ReleaseSpec);

/// Whether both name the same chart and give it the same. This loads no chart.
pub(super) fn are_declared_alike(old: Declared<'_>, new: Declared<'_>) -> bool {
    let chart = |(revision, spec): Declared<'_>| {
        let mut source = (*spec.chart).clone();
        // A folder's reference may be its whole path.
        if source.path.exists() {
            source.reference.clear();
        }
        source.path = revision.relative(&source.path);
        source
    };
    let values = |(revision, spec): Declared<'_>| {
        let none = Values::new().helm_version(revision.repository.helm_version);
        spec.read_values(none.limits(revision.repository.limits), revision.inputs).ok()
    };
    chart(old) == chart(new)
        && (&old.1.name, &old.1.namespace) == (&new.1.name, &new.1.namespace)
        && have_same_options(old.1, new.1)
        && old.0.repository.kube_versions(old.1) == new.0.repository.kube_versions(new.1)
        && values(old).zip(values(new)).is_some_and(|(old, new)| old.as_map() == new.as_map())
}

/// The same for two that are loaded, wherever their charts are from.
pub(super) fn are_the_same([old, new]: [(&ReleaseSpec, &ReleaseBuilder); 2]) -> bool {
    let [old_charts, new_charts] = [old.1, new.1].map(|it| family(it.chart()));
    identity(old.1) == identity(new.1)
        && old.1.user_values().as_map() == new.1.user_values().as_map()
        && have_same_options(old.0, new.0)
        && old.1.effective_kube_version() == new.1.effective_kube_version()
        && files(&old_charts).eq(files(&new_charts))
}

fn have_same_options(old: &ReleaseSpec, new: &ReleaseSpec) -> bool {
    let flags = |it: &ReleaseSpec| {
        (it.no_hooks, it.skip_tests, it.include_crds, it.skip_schema_validation, it.installer)
    };
    flags(old) == flags(new)
        && old.apply == new.apply
        && old.api_versions == new.api_versions
        && old.post_rendering == new.post_rendering
}

fn files(charts: &[Chart]) -> impl Iterator<Item = (&str, &[u8])> {
    let files = charts.iter().flat_map(|chart| chart.files()).map(|it| (it.name(), it.bytes()));
    // The files of subcharts come with those, whether they are packed or not.
    files.filter(|(name, _)| {
        !name.starts_with("ci/") && !name.starts_with("charts/") && *name != "README.md"
    })
}
