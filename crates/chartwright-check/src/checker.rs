//! The settings of a check, and its steps: analysis, rules, blame, policy.

use std::sync::Arc;

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::{HelmVersion, KubeVersion, Release, ReleaseBuilder};
use chartwright_kube::admission::PodSecurity;
use chartwright_kube::encoding::decode;
use chartwright_kube::placement::Cluster;
use chartwright_project::{CrdUpgrade, Installer, ReleaseSpec};

use crate::analysis::{Analysis, Installed, Memo, Options, Refusals};
use crate::code::{Code, CustomCode};
use crate::diagnostic::{Diagnostic, drop_repeats};
use crate::policy::{Policy, read_comments};
use crate::report::{ObjectCounts, Report};
use crate::surroundings::SchemaLocations;
use crate::{blame, custom, rules};

/// Checks charts and manifests. It is cheap to make and to clone, and can be shared between threads.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Checker {
    pub(crate) options: Options,
    pub(crate) policy: Policy,
}

impl Checker {
    /// A checker for a cluster that has Kubernetes' default APIs and nothing else.
    pub fn new() -> Checker {
        Checker::default()
    }

    /// Sets the version of Kubernetes for manifests: the newest known by default. A release has its own.
    pub fn kube_version(mut self, version: KubeVersion) -> Checker {
        self.options.kube_version = Some((version.major(), version.minor()));
        self
    }

    /// Sets the Helm that installs manifests: Helm 4 by default. A release has its own.
    ///
    /// Helm 4 installs by server-side apply, which refuses some objects that Helm 3 creates.
    pub fn helm_version(mut self, helm: HelmVersion) -> Checker {
        self.options.helm = helm;
        self
    }

    /// Sets the namespace of the manifests that name none. A release has its own.
    pub fn namespace(mut self, namespace: impl Into<String>) -> Checker {
        self.options.namespace = Some(namespace.into());
        self
    }

    /// Also holds the objects against this cluster's Pod Security labels, limit ranges, quotas and
    /// admission policies, and places the pods and binds the claims on its nodes.
    pub fn cluster(mut self, cluster: Cluster) -> Checker {
        self.options.cluster = Some(cluster);
        self
    }

    /// Sets the Pod Security level of the namespaces that have no `enforce` label.
    pub fn pod_security(mut self, level: PodSecurity) -> Checker {
        self.options.pod_security = Some(level);
        self
    }

    /// Says that the cluster serves these APIs of Kubernetes, although they are off by default.
    pub fn api_versions(
        mut self,
        versions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Checker {
        self.options.api_versions.extend(versions.into_iter().map(Into::into));
        self
    }

    /// Adds the CRDs in a YAML or JSON text to those of the cluster. `name` appears in findings.
    /// The text is parsed once, however many releases this checker and its clones check.
    pub fn crds(mut self, name: impl Into<String>, text: impl AsRef<[u8]>) -> Checker {
        self.options.add_crds(&name.into(), text.as_ref());
        self
    }

    /// Adds the CRDs that a release installs, from its `crds/` and its templates, to those of the
    /// cluster. It fails only if the release has none because it does not render.
    pub fn crds_of(self, settings: &ReleaseBuilder) -> chartwright::Result<Checker> {
        let Installed { crds, failure, .. } = Installed::new(settings, false);
        match failure {
            Some(error) if crds.is_empty() => Err(error),
            _ => Ok(crds.into_iter().fold(self, |checker, (name, text)| checker.crds(name, text))),
        }
    }

    /// Checks the custom resources that have no CRD at hand against the schemas in these places.
    pub fn schema_locations(mut self, locations: SchemaLocations) -> Checker {
        self.options.surroundings.schema_locations = Some(Arc::new(locations));
        self
    }

    /// Leaves a release's hooks out of the check.
    pub fn no_hooks(mut self, no_hooks: bool) -> Checker {
        self.options.no_hooks = no_hooks;
        self
    }

    /// Leaves the hooks of `helm test` out of the check.
    pub fn skip_tests(mut self, skip_tests: bool) -> Checker {
        self.options.skip_tests = skip_tests;
        self
    }

    /// Adds a rule of the caller's own. It is given the objects of each release, or of each set of
    /// manifests, but for those of a template that fails. Its findings are blamed, allowed and
    /// reported like any others.
    ///
    /// ```
    /// use chartwright_check::{Checker, CustomCode, Severity};
    ///
    /// static LATEST_TAG: CustomCode =
    ///     CustomCode::new("shop/latest-tag", Severity::Error, "An image has the tag `latest`.");
    ///
    /// let checker = Checker::new().rule(&LATEST_TAG, |objects, findings| {
    ///     for image in objects.iter().flat_map(|it| it.containers()).map(|it| it.get("image")) {
    ///         if image.as_str().is_some_and(|it| it.ends_with(":latest")) {
    ///             findings.add(image, "this tag moves").help("name a version");
    ///         }
    ///     }
    /// });
    /// let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: 'a:latest'}]}}";
    /// assert_eq!(checker.manifests([("pod.yaml", pod)]).diagnostics()[0].code.name(), "shop/latest-tag");
    /// ```
    pub fn rule(
        mut self,
        code: &'static CustomCode,
        check: impl Fn(&[custom::Object<'_>], &mut custom::Findings) + Send + Sync + 'static,
    ) -> Checker {
        self.options.custom_rules.push(custom::Rule { code, check: Arc::new(check) });
        self
    }

    /// Leaves findings with this code out of the report. A failure to render is always reported.
    pub fn allow(mut self, code: Code) -> Checker {
        self.policy.allowed.push(code);
        self
    }

    /// Reports warnings as errors.
    pub fn deny_warnings(mut self, deny: bool) -> Checker {
        self.policy.deny_warnings = deny;
        self
    }

    /// Renders a release and checks it, with its hooks and CRDs. A failure to render is a finding.
    ///
    /// The chart sees the `.Capabilities.APIVersions` that `helm install` would get from the
    /// cluster, unless the release has [its own](ReleaseBuilder::only_api_versions).
    pub fn release(&self, settings: &ReleaseBuilder) -> Report {
        // No key or hash of this render is ever shown.
        let settings = settings.clone().quick_secrets();
        self.policy.apply(self.examine(&Analysis::of_install(&self.options, &settings)))
    }

    /// Leaves unchecked what a release leaves out, and takes its `apiVersions` to be served.
    pub(crate) fn for_spec(&self, spec: &ReleaseSpec) -> Checker {
        let mut checker = self.clone().api_versions(spec.api_versions.iter());
        checker.options.installer = spec.installer;
        checker.options.apply = spec.apply.clone();
        checker.options.no_hooks |= spec.no_hooks;
        checker.options.skip_tests |= spec.skip_tests;
        checker.options.skips_crds = spec.installer != Installer::Helm
            && !spec.include_crds
            && spec.apply.crds == CrdUpgrade::Skip;
        checker.options.has_version_metadata = spec.has_version_metadata;
        checker.options.is_chart_fetched =
            spec.installer != Installer::Helm && spec.chart.is_remote();
        checker.options.post_rendering.clone_from(&spec.post_rendering);
        checker.options.gaps.clone_from(&spec.gaps);
        if checker.options.lacks_values() {
            checker.options.refusals = Refusals::LeaveOut;
        }
        checker
    }

    /// Shares work with the other checks of the same chart.
    pub(crate) fn with_memo(mut self, memo: Option<Memo>) -> Checker {
        self.options.memo = memo;
        self
    }

    /// Checks what `helm template` prints, and gives that too if every template rendered.
    pub(crate) fn output(&self, settings: &ReleaseBuilder) -> (Report, Option<Release>) {
        let analysis = Analysis::of_output(&self.options, settings);
        (self.policy.apply(self.examine(&analysis)), analysis.into_release())
    }

    /// Checks plain YAML or JSON: files, each a name and a text, that are installed together.
    ///
    /// A text is UTF-8, or UTF-16 with a byte order mark. It is an error if there is no object.
    pub fn manifests(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Report {
        let files = Vec::from_iter(files);
        let mut texts = Vec::new();
        for (name, bytes) in &files {
            let name = name.as_ref();
            let Ok(text) = decode(bytes.as_ref()) else {
                let message = format!("{name} is not in UTF-8: save it in that encoding");
                return Report::bad_input(message).about_file(name);
            };
            texts.push((name, text));
        }
        let texts = Vec::from_iter(texts.iter().map(|(name, text)| (*name, &**text)));
        self.policy.apply(self.examine(&Analysis::of_manifests(&self.options, &texts)))
    }

    /// Runs every rule, and traces its findings to the sources. The policy is not yet applied.
    pub(crate) fn examine(&self, analysis: &Analysis) -> Report {
        let run = if self.options.errors_only { rules::run_for_errors } else { rules::run };
        let (mut diagnostics, findings) = run(analysis);
        diagnostics.extend(blame::in_analysis(analysis, &findings));
        analysis.excuse_gaps(&mut diagnostics);
        drop_repeats(&mut diagnostics);
        // Finding the secrets costs a pass over all values.
        let settings =
            analysis.settings().filter(|_| diagnostics.iter().any(Diagnostic::may_quote_values));
        let secrets = settings.map(ReleaseBuilder::secret_values).unwrap_or_default();
        diagnostics.iter_mut().for_each(|it| it.hide_secrets(&secrets));
        let mut report = Report {
            diagnostics,
            objects: ObjectCounts::of(analysis),
            placement: analysis.placement().0.clone(),
            files: analysis.main_files(),
            ..Report::default()
        };
        read_comments(analysis, &mut report);
        report
    }
}
