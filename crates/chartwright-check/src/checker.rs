//! The settings of a check, and its steps.

use std::sync::Arc;

use chartwright::{KubeVersion, Manifest, ReleaseBuilder};
use chartwright_template::threads;

use crate::blame::{self, Evidence};
use crate::code::{Code, Severity};
use crate::content::{self, Content};
use crate::diagnostic::Diagnostic;
use crate::encoding::{decode, decode_lossy};
use crate::finding::{Finding, Span};
use crate::input::{Input, Role};
use crate::placement::{self, Cluster, Placement};
use crate::report::Report;
use crate::schema::{Catalog, MINORS};
use crate::{traps, validate};

/// Checks charts and manifests. It is cheap to make and to clone, and can be shared between threads.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Checker {
    kube_version: Option<(u64, u64)>,
    namespace: Option<String>,
    cluster: Option<Cluster>,
    pub(crate) api_versions: Vec<String>,
    crds: Vec<Arc<CrdFile>>,
    no_hooks: bool,
    skip_tests: bool,
    allowed: Vec<Code>,
    deny_warnings: bool,
}

#[derive(Debug)]
struct CrdFile {
    name: String,
    text: String,
}

impl Checker {
    /// A checker for a cluster that has Kubernetes' default APIs and nothing else.
    pub fn new() -> Checker {
        Checker::default()
    }

    /// Sets the version of Kubernetes for manifests: the newest known by default. A release has its own.
    pub fn kube_version(mut self, version: KubeVersion) -> Checker {
        self.kube_version = Some((version.major(), version.minor()));
        self
    }

    /// Sets the namespace of the manifests that name none. A release has its own.
    pub fn namespace(mut self, namespace: impl Into<String>) -> Checker {
        self.namespace = Some(namespace.into());
        self
    }

    /// Also places the pods and binds the claims on this cluster.
    pub fn cluster(mut self, cluster: Cluster) -> Checker {
        self.cluster = Some(cluster);
        self
    }

    /// Says that the cluster serves these APIs of Kubernetes, although they are off by default.
    pub fn api_versions(
        mut self,
        versions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Checker {
        self.api_versions.extend(versions.into_iter().map(Into::into));
        self
    }

    /// Adds the CRDs in a YAML or JSON text to those of the cluster. `name` appears in findings.
    pub fn crds(mut self, name: impl Into<String>, text: impl AsRef<[u8]>) -> Checker {
        let text = decode_lossy(text.as_ref()).into_owned();
        self.crds.push(Arc::new(CrdFile { name: name.into(), text }));
        self
    }

    /// Leaves a release's hooks out of the check.
    pub fn no_hooks(mut self, no_hooks: bool) -> Checker {
        self.no_hooks = no_hooks;
        self
    }

    /// Leaves the hooks of `helm test` out of the check.
    pub fn skip_tests(mut self, skip_tests: bool) -> Checker {
        self.skip_tests = skip_tests;
        self
    }

    /// Leaves findings with this code out of the report. A failure to render is always reported.
    pub fn allow(mut self, code: Code) -> Checker {
        self.allowed.push(code);
        self
    }

    /// Reports warnings as errors.
    pub fn deny_warnings(mut self, deny: bool) -> Checker {
        self.deny_warnings = deny;
        self
    }

    /// Renders a release and checks it, with its hooks and CRDs. A failure to render is a finding.
    pub fn release(&self, settings: &ReleaseBuilder) -> Report {
        self.rendered(settings).unwrap_or_else(|error| {
            let mut failure = blame::failure(&error);
            let traps = self.not_allowed(traps::behind_failure(&mut failure, &error, settings));
            self.report([failure].into_iter().chain(traps).collect(), None)
        })
    }

    fn rendered(&self, settings: &ReleaseBuilder) -> chartwright::Result<Report> {
        let settings = settings.clone().count_faults_with(blame::count_faults).repeatable()?;
        let release = settings.render()?;
        let crds: Vec<_> = release
            .crds()
            .iter()
            .map(|file| {
                let source = release.sources().get(file.source_number());
                // The lossy conversion alone is many times slower, and CRDs run to megabytes.
                let lossy = |_| String::from_utf8_lossy(file.bytes());
                let text = str::from_utf8(file.bytes()).map_or_else(lossy, Into::into);
                (source.map_or(file.name(), |source| source.path()), text)
            })
            .collect();
        let manifests = release.manifests().iter().map(|manifest| {
            (manifest.source(), if self.skips(manifest) { "" } else { manifest.text() })
        });
        let texts = manifests.chain(crds.iter().map(|(path, text)| (*path, &**text)));
        let checked = texts.map(|(name, text)| Input::new(name, text, Role::Checked));
        let inputs: Vec<_> = checked.chain(self.installed()).collect();

        let version = (release.kube_version().major(), release.kube_version().minor());
        let evidence = Evidence::new(&settings, &release, &inputs);
        Ok(self.examine(&inputs, version, release.namespace(), Some(&evidence)))
    }

    /// Checks plain YAML or JSON: files, each a name and a text, that are installed together.
    ///
    /// A text is UTF-8, or UTF-16 with a byte order mark.
    pub fn manifests(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Report {
        let files = Vec::from_iter(files);
        let mut texts = Vec::new();
        for (name, bytes) in &files {
            let name = name.as_ref();
            let Ok(text) = decode(bytes.as_ref()) else {
                return Report::bad_input(format!(
                    "{name} is not in UTF-8: save it in that encoding"
                ));
            };
            texts.push((name, text));
        }
        let checked = texts.iter().map(|(name, text)| Input::new(name, text, Role::Checked));
        let inputs: Vec<_> = checked.chain(self.installed()).collect();
        let version = self.kube_version.unwrap_or((1, u64::from(*MINORS.end())));
        let namespace = self.namespace.as_deref().unwrap_or("default");
        self.examine(&inputs, version, namespace, None)
    }

    pub(crate) fn skips(&self, manifest: &Manifest) -> bool {
        manifest.hook().is_some_and(|hook| self.no_hooks || self.skip_tests && hook.is_test())
    }

    pub(crate) fn allows(&self, code: Code) -> bool {
        self.allowed.contains(&code)
    }

    /// The files of the CRDs that the cluster has.
    pub(crate) fn installed(&self) -> impl Iterator<Item = Input<'_>> {
        self.crds.iter().map(|file| Input::new(&file.name, &file.text, Role::Installed))
    }

    /// Everything that is wrong with the objects in `inputs`, causes before consequences.
    fn examine(
        &self,
        inputs: &[Input<'_>],
        (major, minor): (u64, u64),
        namespace: &str,
        evidence: Option<&Evidence<'_>>,
    ) -> Report {
        let mut findings = Vec::new();
        let mut contents = Vec::new();
        let size = inputs.iter().map(|input| input.text.len()).sum();
        let read = threads::map(inputs.len(), size, |at| Content::read(at, inputs[at].text));
        for (number, (input, content)) in inputs.iter().zip(read).enumerate() {
            match content {
                Ok(content) => contents.push((input.role, content)),
                Err(error) => findings.push(content::unreadable(number, input.text, &error)),
            }
        }
        let objects_of = |role| -> Vec<_> {
            let contents = contents.iter().filter(|(own, _)| *own == role);
            contents.flat_map(|(_, content)| content.objects()).collect()
        };
        let objects = objects_of(Role::Checked);
        let mut catalog = Catalog::new(major, minor, &self.api_versions);
        catalog.add_crds(&objects_of(Role::Installed));
        catalog.add_crds(&objects);
        findings.extend(validate::objects(&objects, &catalog));
        traps::in_objects(&objects, namespace, evidence, &mut findings);
        if (major, minor) != (1, catalog.minor.into()) {
            let message = format!("Kubernetes {major}.{minor} was checked as 1.{}", catalog.minor);
            let note = format!("the schemas run from 1.{} to 1.{}", MINORS.start(), MINORS.end());
            findings.push(Finding::general(Code::NearestVersion, message).note(note));
        }
        let placement = placement::judge(&objects, namespace, self.cluster.as_ref(), &mut findings);
        findings.retain(|finding| !self.allows(finding.code));
        let diagnostics = match evidence {
            Some(evidence) => {
                let traps = self.not_allowed(traps::in_sources(evidence));
                traps.chain(blame::findings(evidence, &catalog, &findings)).collect()
            }
            None => {
                let locate = |span: Span| Some(inputs[span.input].locate(span));
                findings.iter().map(|finding| Diagnostic::placed(finding, locate)).collect()
            }
        };
        self.report(diagnostics, placement)
    }

    fn not_allowed(&self, diagnostics: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
        diagnostics.into_iter().filter(|diagnostic| !self.allows(diagnostic.code))
    }

    fn report(&self, diagnostics: Vec<Diagnostic>, placement: Option<Placement>) -> Report {
        let mut report = Report { placement, ..Report::of(diagnostics) };
        for diagnostic in &mut report.diagnostics {
            if self.deny_warnings && diagnostic.severity == Severity::Warning {
                diagnostic.severity = Severity::Error;
            }
        }
        report
    }
}
