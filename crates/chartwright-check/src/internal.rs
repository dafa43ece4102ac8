//! What the other chartwright crates need and users do not. None of it is promised to stay.

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::{ReleaseBuilder, Tree};
use chartwright_kube::schema::{Catalog, Type};
use chartwright_kube::{ObjectSet, Text};
use chartwright_yaml::KeyPath;

use crate::checker::Checker;

/// A release with the `.Capabilities.APIVersions` that a check gives it.
pub fn as_installed(checker: &Checker, settings: &ReleaseBuilder) -> ReleaseBuilder {
    checker.options.with_served_apis(settings).0
}

/// The parsed files of `crds/`, of the chart and its enabled subcharts.
pub fn crds(settings: &ReleaseBuilder) -> Vec<Text> {
    crate::analysis::chart_crds(settings)
}

/// Each `group/version` and `group/version/Kind` that the cluster of a release serves, with those
/// of some more CRDs.
pub fn served_apis(checker: &Checker, settings: &ReleaseBuilder, crds: &[Text]) -> Vec<String> {
    checker.options.served_apis(&catalog(checker, settings, crds))
}

/// Lends `read` the type of a kind, if the checker or one of `crds` knows it.
pub fn read_type<R>(
    checker: &Checker,
    settings: &ReleaseBuilder,
    crds: &[Text],
    (api_version, kind): (&str, &str),
    read: impl FnOnce(Type<'_>) -> R,
) -> Option<R> {
    let header = Text::parse(0, "", format!("apiVersion: {api_version}\nkind: {kind}"));
    let objects = ObjectSet::new(vec![header], "default");
    let borrowed =
        checker.options.surroundings.lend(&objects, None, || catalog(checker, settings, crds));
    let mut catalog = catalog(checker, settings, crds);
    borrowed.define_in(&mut catalog);
    Some(read(catalog.define(objects.all().first()?).ok()?.root))
}

fn catalog<'a>(checker: &'a Checker, settings: &ReleaseBuilder, crds: &'a [Text]) -> Catalog<'a> {
    let version = settings.effective_kube_version();
    let mut catalog = checker.options.catalog((version.major(), version.minor()));
    crds.iter().for_each(|text| catalog.add_crds(&text.objects()));
    catalog
}

/// The YAML that is commented out in a `values.yaml`, each with the path that it is an example for.
pub fn commented_examples(text: &str) -> Vec<(KeyPath, Tree)> {
    crate::explore::comments::examples(text)
}
