//! What Helm asks of the chart that is rendered, beyond what loading it does.

use chartwright_template::internal::RenderingDifferences;

use crate::internal::semver::Constraint;
use crate::{Chart, Error, ErrorKind, HelmVersion, KubeVersion, Result};

impl Chart {
    /// Fails if a chart that this one lists is not in its `charts/` folder.
    pub fn check_dependencies(&self) -> Result<()> {
        let units = &self.store.units;
        let present: foldhash::HashSet<_> =
            self.unit().subcharts.iter().map(|&unit| &units[unit].metadata.name).collect();
        let dependencies = self.metadata().dependencies.iter();
        let missing: Vec<_> =
            dependencies.filter(|listed| !present.contains(&listed.name)).collect();
        let Some(first) = missing.first() else {
            return Ok(());
        };
        let names: Vec<_> = missing.iter().map(|listed| listed.name.as_str()).collect();
        // Argo CD fetches dependencies only when it sees these words.
        let message =
            format!("found in Chart.yaml, but missing in charts/ directory: {}", names.join(", "));
        Err(Error::new(ErrorKind::MissingDependency, message)
            .at(self.locate(first.origin))
            .with_help("run `render dependency build`"))
    }

    pub(crate) fn check_identity(&self, helm: HelmVersion) -> Result<()> {
        if helm.checks_chart_api_version()
            && !matches!(self.metadata().api_version.as_str(), "v1" | "v2")
        {
            return Err(self.refuse("apiVersion", "`apiVersion` must be v1 or v2"));
        }
        let has_dot_name = |unit: &super::Unit| matches!(unit.metadata.name.as_str(), "." | "..");
        match self.store.units.iter().find(|unit| helm.refuses_dot_names() && has_dot_name(unit)) {
            Some(unit) => {
                Err(Error::new(ErrorKind::Chart, "a chart must not be named `.` or `..`")
                    .at(self.locate(unit.metadata.origin_of("name"))))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn check_installable(&self) -> Result<()> {
        if self.metadata().is_library() {
            return Err(self.refuse("type", "library charts are not installable"));
        }
        Ok(())
    }

    pub(crate) fn check_kube_version(&self, kube: &KubeVersion) -> Result<()> {
        let wanted = &self.metadata().kube_version;
        let is_met = || Some(Constraint::parse(wanted).ok()?.matches(&kube.semver()?));
        if wanted.is_empty() || is_met() == Some(true) {
            return Ok(());
        }
        let message = format!(
            "chart requires kubeVersion: {wanted} which is incompatible with Kubernetes {kube}"
        );
        Err(self
            .refuse("kubeVersion", &message)
            .with_help("give the cluster's version with --kube-version"))
    }

    /// Helm reads the values of every subchart, also of one that is switched off.
    pub(crate) fn check_defaults(&self, helm: HelmVersion) -> Result<()> {
        self.default_values(helm)?;
        self.subcharts().try_for_each(|subchart| subchart.check_defaults(helm))
    }

    fn refuse(&self, key: &str, message: &str) -> Error {
        Error::new(ErrorKind::Chart, message).at(self.locate(self.metadata().origin_of(key)))
    }
}
