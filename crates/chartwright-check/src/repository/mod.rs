//! Checks every release of a repository, under its `chartwright.yaml`.
//!
//! ```no_run
//! use std::path::Path;
//!
//! use chartwright_check::Checker;
//! use chartwright_check::repository::{Project, Repository, Settings, Workspace};
//!
//! let (folder, inputs) = (Path::new("."), Workspace::default());
//! let settings = Settings::find(folder)?;
//! let project = Project::load(folder, &settings, &inputs);
//! let repository = Repository::new(&settings, Checker::new())?;
//! print!("{}", repository.check(&project, &project.everything(), &inputs).to_text(false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baseline;
mod contribution;
mod diff;
mod known_crds;
mod manifests;
mod merge;
mod run;
mod shared_values;
mod supplied;
mod survey;
mod targets;
mod versions;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use chartwright::{Chart, HelmVersion, KubeVersion, Limits, ReleaseBuilder, Values};
use chartwright_project::baseline::Baseline;
pub use chartwright_project::git::Base;
pub use chartwright_project::{
    Changes, Environment, Problem, Project, Selection, Settings, Workspace,
};
use chartwright_project::{Failure, Inputs, ReleaseSpec};

use self::contribution::Member;
pub use self::diff::Comparison;
pub(crate) use self::survey::Survey;
use self::targets::Targets;
use crate::diagnostic::Diagnostic;
use crate::edits::syntax;
use crate::{Adjustment, Checker, Exploration, Report};

type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// What is the same for all releases of a repository. What is set here wins over the settings.
#[derive(Clone)]
#[non_exhaustive]
pub struct Repository {
    /// The Helm to match.
    pub helm_version: HelmVersion,
    /// The one version of Kubernetes for every release.
    pub kube_version: Option<KubeVersion>,
    /// The namespace of the releases that name none.
    pub namespace: Option<String>,
    /// Values that are laid over those of every release.
    pub values: Values,
    /// What every release starts from.
    pub adjustment: Adjustment,
    /// Bounds the values files. A render has the limits of its chart, unless they are adjusted.
    pub limits: Limits,
    /// How many threads check, if not one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Explores each chart once, from its first release.
    pub exploration: Option<Exploration>,
    /// Gives releases only the rules that can find an error. All else in the report is incomplete.
    #[doc(hidden)]
    pub errors_only: bool,
    progress: Option<Progress>,
    settings: Settings,
    baseline: Result<Baseline, Problem>,
    targets: Targets,
    pub(crate) survey: Option<Arc<Survey>>,
}

impl Repository {
    /// `checker` has what flags say, and gets the rest from the settings. It fails if they name a
    /// code that does not exist or a file that cannot be read.
    pub fn new(settings: &Settings, checker: Checker) -> Result<Repository, Problem> {
        Ok(Repository {
            helm_version: settings.helm_version.unwrap_or_default(),
            kube_version: None,
            namespace: None,
            values: Values::new(),
            adjustment: Adjustment::default(),
            limits: Limits::default(),
            jobs: None,
            exploration: None,
            errors_only: false,
            progress: None,
            survey: None,
            targets: Targets::new(settings, checker)?,
            settings: settings.clone(),
            baseline: Baseline::read(settings),
        })
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Has `show` called with the number of releases that are done, and the number of all.
    pub fn on_progress(&mut self, show: impl Fn(usize, usize) + Send + Sync + 'static) {
        self.progress = Some(Arc::new(show));
    }

    /// The checker for an environment's cluster, or for that of the other releases.
    pub fn checker(&self, environment: Option<&Environment>) -> &Checker {
        self.targets.checker(environment)
    }

    /// The release with all its values, and the checker for its cluster.
    ///
    /// Of several [versions of Kubernetes](Self::kube_versions), it has the last.
    pub fn prepare(
        &self,
        spec: &ReleaseSpec,
        chart: &Chart,
        inputs: &dyn Inputs,
    ) -> Result<(Checker, ReleaseBuilder), Failure> {
        let environment = self.settings.environment_of(spec);
        let no_values = Values::new().helm_version(self.helm_version).limits(self.limits);
        let values = spec.read_values(no_values, inputs)?.merge(self.values.clone());
        let release = self.adjustment.apply(chart.release(&spec.name));
        let release = self.namespace.iter().fold(release, ReleaseBuilder::namespace);
        let release = spec.configure(release).helm_version(self.helm_version).values(values);
        let target = environment.map_or(&self.settings.target, |it| &it.target);
        let release = release.api_versions(&target.api_versions);
        let version = self.kube_versions(spec).last().cloned();
        let release = version.into_iter().fold(release, ReleaseBuilder::kube_version);
        let checker =
            self.surrounded(self.checker(environment).for_spec(spec), Member::Release(spec));
        let release = checker.with_stand_ins(release);
        Ok((checker, release))
    }

    /// The versions that a release is checked on. Without any, it is Helm's default.
    pub fn kube_versions<'a>(&'a self, spec: &'a ReleaseSpec) -> &'a [KubeVersion] {
        match (&self.kube_version, &spec.kube_version) {
            (None, Some(own)) => std::slice::from_ref(own),
            _ => self.versions_of(self.settings.environment_of(spec)),
        }
    }

    fn versions_of<'a>(&'a self, environment: Option<&'a Environment>) -> &'a [KubeVersion] {
        let target = environment.map_or(&self.settings.target, |it| &it.target);
        self.kube_version.as_ref().map_or(&target.kube_versions, std::slice::from_ref)
    }

    /// Checks one release by itself, on each of its versions of Kubernetes.
    pub fn check_one(&self, spec: &ReleaseSpec, chart: &Chart, inputs: &dyn Inputs) -> Report {
        let report = match self.prepare(spec, chart, inputs) {
            Ok((checker, release)) => self.examine(spec, &checker, &release, true),
            Err(failure) => failed(spec, &failure, inputs),
        };
        self.one_under_baseline(report, spec)
    }

    /// As [`Checker::manifests`], on each version of Kubernetes.
    pub fn check_manifests(
        &self,
        files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
        environment: Option<&Environment>,
    ) -> Report {
        let checker = self.checker(environment).clone().helm_version(self.helm_version);
        let namespace =
            self.namespace.as_ref().or(environment.and_then(|it| it.namespace.as_ref()));
        let checker = namespace.into_iter().fold(checker, Checker::namespace);
        versions::check_each(self.versions_of(environment), |version| {
            let version = version.cloned().unwrap_or(KubeVersion::default_for(self.helm_version));
            let files = files.iter().map(|(name, text)| (name, text));
            checker.clone().kube_version(version).manifests(files)
        })
    }

    fn examine(
        &self,
        spec: &ReleaseSpec,
        checker: &Checker,
        release: &ReleaseBuilder,
        may_explore: bool,
    ) -> Report {
        // Each trial would have to run kustomize.
        let may_explore = may_explore && spec.post_rendering.is_none();
        let mut checker = checker.clone();
        checker.options.errors_only = self.errors_only;
        let exploration = self.exploration.clone().filter(|_| may_explore);
        let exploration = exploration.map(|it| it.examples_of(&spec.chart.path));
        versions::check_each(self.kube_versions(spec), |version| {
            let release =
                version.cloned().into_iter().fold(release.clone(), ReleaseBuilder::kube_version);
            let mut report = match &exploration {
                Some(exploration) => checker.explore(&release, exploration),
                None => checker.release(&release),
            };
            supplied::follow(spec, &mut report);
            report
        })
    }
}

/// The report of a release whose chart or values cannot be loaded.
fn failed(spec: &ReleaseSpec, failure: &Failure, inputs: &dyn Inputs) -> Report {
    let diagnostic = Diagnostic::of_failure(failure, spec.declared_at.as_ref(), &inputs.overlay());
    Report::of(vec![syntax::with_fix(diagnostic, &inputs.overlay())])
        .about_file(spec.chart.path.join("Chart.yaml").display().to_string())
}

impl fmt::Debug for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repository").field("root", &self.settings.root).finish_non_exhaustive()
    }
}
