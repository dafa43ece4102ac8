//! What the caller says of the cluster, and which hooks count.

use std::sync::Arc;

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::{Chart, HelmVersion, Manifest, ReleaseBuilder};
use chartwright_kube::Text;
use chartwright_kube::admission::{Admission, PodSecurity};
use chartwright_kube::placement::{Cluster, description};
use chartwright_kube::schema::Catalog;
use chartwright_project::gitops::PostRendering;
use chartwright_project::{ApplyOptions, Gap, Installer};

use super::texts::{FIRST_INSTALLED_CRDS, shared_chart_crds};
use super::{Analysis, Memo, Refusals};
use crate::custom;
use crate::surroundings::{Borrowed, Surroundings};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// For manifests. A release has its own.
    pub kube_version: Option<(u64, u64)>,
    /// For manifests. A release has its own.
    pub namespace: Option<String>,
    /// For manifests. A release has its own.
    pub helm: HelmVersion,
    pub cluster: Option<Cluster>,
    /// Whether the cluster's nodes are left out.
    pub no_placement: bool,
    pub pod_security: Option<PodSecurity>,
    pub api_versions: Vec<String>,
    /// The files of the CRDs that the cluster has.
    pub crds: Vec<Text>,
    pub surroundings: Surroundings,
    /// What only the cluster knows.
    pub gaps: Vec<Gap>,
    pub refusals: Refusals,
    pub installer: Installer,
    pub apply: ApplyOptions,
    pub no_hooks: bool,
    pub skip_tests: bool,
    /// Whether a controller never applies `crds/`. Its schemas still count: something else does.
    pub skips_crds: bool,
    pub has_version_metadata: bool,
    /// Whether a controller takes the chart from a registry or a chart repository.
    pub is_chart_fetched: bool,
    pub post_rendering: Option<Arc<PostRendering>>,
    pub custom_rules: Vec<custom::Rule>,
    /// Whether only the rules run that can find an error.
    pub errors_only: bool,
    /// What other releases of the chart have worked out.
    pub memo: Option<Memo>,
}

impl Options {
    pub fn add_crds(&mut self, name: &str, file: &[u8]) {
        self.crds.push(Text::decode(FIRST_INSTALLED_CRDS + self.crds.len(), name, file));
    }

    pub(super) fn memo_of(&self, chart: &Chart) -> Option<&Memo> {
        self.memo.as_ref().filter(|memo| memo.is_of(chart))
    }

    /// As [`chart_crds`](super::chart_crds), parsed once for all releases that have the same files.
    pub fn chart_crds(&self, settings: &ReleaseBuilder) -> Vec<Text> {
        shared_chart_crds(settings, self.memo_of(settings.chart()))
    }

    pub fn skips(&self, manifest: &Manifest) -> bool {
        manifest.hook().is_some_and(|hook| self.no_hooks || self.skip_tests && hook.is_test())
    }

    /// The name and the text of each manifest. Those that are skipped are empty.
    pub(super) fn documents<'m>(
        &self,
        manifests: &'m [Manifest],
    ) -> impl Iterator<Item = (&'m str, &'m str)> {
        manifests.iter().map(|it| (it.source(), if self.skips(it) { "" } else { it.text() }))
    }

    /// The texts, other than the release's, that admission's findings may point into.
    pub(super) fn admission_texts(&self, borrowed: &Borrowed) -> Vec<Text> {
        let sets = self.cluster.iter().map(description).chain(&borrowed.admission);
        sets.flat_map(|set| set.texts()).cloned().collect()
    }

    /// The kinds that the cluster serves before the release is installed.
    pub fn catalog(&self, (major, minor): (u64, u64)) -> Catalog<'_> {
        let mut catalog = Catalog::new(major, minor, &self.api_versions);
        self.cluster.iter().for_each(|cluster| catalog.add_crds(description(cluster).all()));
        self.crds.iter().for_each(|text| catalog.add_crds(&text.objects()));
        catalog
    }

    /// The settings with the capabilities of an install, and the parsed files of `crds/`. Helm
    /// creates those before it asks the cluster what it serves.
    pub fn with_served_apis(&self, settings: &ReleaseBuilder) -> (ReleaseBuilder, Vec<Text>) {
        let (crds, version) = (self.chart_crds(settings), settings.effective_kube_version());
        let version = (version.major(), version.minor());
        let served = || {
            let mut catalog = self.catalog(version);
            crds.iter().for_each(|text| catalog.add_crds(&text.objects()));
            Arc::<[String]>::from(self.served_apis(&catalog))
        };
        // The checkers that share a memo hold these texts as long as it lives.
        let described = self.cluster.iter().flat_map(|it| description(it).texts());
        let texts = Vec::from_iter(described.chain(&self.crds).map(|it| it.as_str().as_ptr()));
        let own = Vec::from_iter(crds.iter().map(Text::name));
        let key = (version, &self.api_versions, Arc::as_ptr(&self.surroundings.crds), texts, own);
        let served = match self.memo_of(settings.chart()) {
            Some(memo) => (*memo.get(key, served)).clone(),
            None => served(),
        };
        (settings.clone().served_api_versions(served), crds)
    }

    /// Those of `catalog`, and those of the CRDs that other releases install.
    pub fn served_apis(&self, catalog: &Catalog<'_>) -> Vec<String> {
        let mut apis = catalog.served_apis();
        if !self.surroundings.crds.is_empty() {
            apis.extend(self.surroundings.crds.served_apis().cloned());
            apis.sort();
            apis.dedup();
        }
        apis
    }
}

impl Analysis {
    /// The Helm that installs the objects.
    pub fn helm_version(&self) -> HelmVersion {
        self.rendering().map_or(self.options.helm, |it| it.release.helm_version())
    }

    /// The same chart with other settings, as `helm template` renders it.
    pub fn rendered_with(&self, settings: &ReleaseBuilder) -> Analysis {
        Analysis::of_output(&self.options, settings)
    }

    /// The cluster that the caller described.
    pub fn cluster(&self) -> Option<&Cluster> {
        self.options.cluster.as_ref()
    }

    /// The same, if the pods are placed on it.
    pub fn cluster_with_nodes(&self) -> Option<&Cluster> {
        self.cluster().filter(|it| it.has_nodes() && !self.options.no_placement)
    }

    /// The objects under the cluster's own rules, if there are any.
    pub fn admission(&self) -> Option<Admission<'_>> {
        let admission = Admission {
            release: self.objects(),
            helm_release: self.rendering().map(|it| it.release.name()),
            cluster: self.cluster(),
            neighbours: self.borrowed.admission.as_ref(),
            pod_security: self.options.pod_security,
        };
        admission.has_rules().then_some(admission)
    }

    /// What a controller does to the chart's output, if anything.
    pub fn post_rendering(&self) -> Option<&PostRendering> {
        self.options.post_rendering.as_deref()
    }

    /// Whether a controller appends `+` and a digest or the like to the chart's version.
    pub fn has_version_metadata(&self) -> bool {
        self.options.has_version_metadata
    }

    /// Whether the options leave this hook out of the check.
    pub fn skips(&self, manifest: &Manifest) -> bool {
        self.options.skips(manifest)
    }

    pub fn custom_rules(&self) -> &[custom::Rule] {
        &self.options.custom_rules
    }

    /// The files of the CRDs that the cluster has.
    pub fn installed_crds(&self) -> &[Text] {
        &self.options.crds
    }
}
