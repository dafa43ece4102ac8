//! All that is known of one release, or of one set of manifests. Every rule reads it.
//!
//! The chart is rendered once and its output parsed once. What is costly is made on first need.

mod conditions;
mod controller;
mod execution;
mod failures;
mod gaps;
mod installed;
mod installer;
mod memo;
mod options;
mod provenance;
mod rendering;
mod rewritten;
mod templates;
mod texts;
mod traced;
mod upgrade;
mod usage;
mod validation;
mod value_index;
mod written;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use chartwright::internal::ValuesInternals;
use chartwright::{Chart, Release, ReleaseBuilder, internal};
use chartwright_kube::placement::{self, Placement};
use chartwright_kube::schema::{Catalog, MINORS};
use chartwright_kube::{Field, Finding, Object, ObjectSet, Text};
use chartwright_project::Problem;

pub(crate) use self::conditions::condition_around;
pub(crate) use self::failures::{Failure, Refusals};
pub(crate) use self::gaps::STAND_IN;
pub(crate) use self::installed::{CRD, Installed};
pub(crate) use self::memo::Memo;
pub(crate) use self::options::Options;
pub(crate) use self::provenance::{Provenance, is_override};
pub(crate) use self::rendering::Rendering;
pub(crate) use self::rewritten::{InFile, Rewritten};
pub(crate) use self::templates::{Body, Templates, family};
pub(crate) use self::texts::{Texts, chart_crds, is_chart_crd};
pub(crate) use self::traced::{Traced, actions, line_from};
pub(crate) use self::usage::{
    DefaultKind, FileRead, Guard, LostContext, PathId, Read, Role, UnknownField, Usage, Wanted,
    WrongCall,
};
pub(crate) use self::value_index::Shape;
pub(crate) use self::written::Written;
use crate::finding::Span;
use crate::surroundings::Borrowed;

/// A chart's [`family`], and what its templates do.
type FamilyUsage = (Vec<Chart>, Option<Usage>);

pub(crate) struct Analysis {
    options: Options,
    /// There are none for plain manifests.
    settings: Option<ReleaseBuilder>,
    rendering: Option<Rendering>,
    failures: Vec<Failure>,
    post_render_failure: Option<Problem>,
    objects: ObjectSet,
    borrowed: Borrowed,
    texts: Texts,
    kube_version: (u64, u64),
    /// There is none where the templates are not walked.
    usage: Option<OnceCell<Arc<FamilyUsage>>>,
    /// By the address of each text.
    text_hashes: RefCell<foldhash::HashMap<usize, u64>>,
    validation: OnceCell<Vec<Finding>>,
    placement: OnceCell<(Option<Placement>, Vec<Finding>)>,
}

/// Making one.
impl Analysis {
    /// The release as `helm install` renders it: the chart sees the APIs that the cluster serves.
    pub fn of_install(options: &Options, settings: &ReleaseBuilder) -> Analysis {
        let (settings, crds) = options.with_served_apis(settings);
        Analysis::render(options, settings, crds)
    }

    /// The release as `helm template` renders it.
    pub fn of_output(options: &Options, settings: &ReleaseBuilder) -> Analysis {
        Analysis::render(options, settings.clone(), options.chart_crds(settings))
    }

    /// Files, each a name and a text.
    pub fn of_manifests(options: &Options, files: &[(&str, &str)]) -> Analysis {
        let namespace = options.namespace.as_deref().unwrap_or("default");
        Analysis::new(options, ObjectSet::new(Text::parse_all(0, files), namespace), Vec::new())
    }

    fn new(options: &Options, objects: ObjectSet, other_texts: Vec<Text>) -> Analysis {
        let kube_version = options.kube_version.unwrap_or((1, u64::from(*MINORS.end())));
        Analysis::for_version(options, objects, other_texts, kube_version)
    }

    fn for_version(
        options: &Options,
        objects: ObjectSet,
        other_texts: Vec<Text>,
        kube_version: (u64, u64),
    ) -> Analysis {
        let borrowed = options.surroundings.lend(&objects, options.cluster.as_ref(), || {
            let mut catalog = options.catalog(kube_version);
            catalog.add_crds(objects.all());
            catalog
        });
        let texts =
            [objects.texts(), &other_texts, &options.crds, &borrowed.crds, &borrowed.neighbours];
        Analysis {
            options: options.clone(),
            settings: None,
            rendering: None,
            failures: Vec::new(),
            post_render_failure: None,
            texts: Texts::new(
                [texts.concat(), options.admission_texts(&borrowed)].concat(),
                &options.surroundings.plain,
            ),
            borrowed,
            objects,
            kube_version,
            usage: None,
            text_hashes: RefCell::default(),
            validation: OnceCell::new(),
            placement: OnceCell::new(),
        }
    }

    fn render(options: &Options, settings: ReleaseBuilder, crds: Vec<Text>) -> Analysis {
        let (rendered, failures) = failures::render_what_works(&settings, options.refusals);
        let usage = Some(OnceCell::new());
        let Some((repeatable, release)) = rendered else {
            let empty = Analysis::new(options, ObjectSet::new(Vec::new(), ""), Vec::new());
            return Analysis { settings: Some(settings), usage, failures, ..empty };
        };
        let analysis = Analysis::of_release(options, repeatable, release, crds, failures);
        Analysis { settings: Some(settings), usage, ..analysis }
    }

    /// What `settings` have rendered to, but for the templates of `failures`. They must be
    /// [repeatable](ReleaseBuilder::repeatable).
    pub fn of_release(
        options: &Options,
        settings: ReleaseBuilder,
        release: Release,
        crds: Vec<Text>,
        failures: Vec<Failure>,
    ) -> Analysis {
        let dropped = options.documents(internal::dropped_hooks(&release));
        let documents = options.documents(release.manifests()).chain(dropped);
        let mut texts = Text::parse_all(0, &Vec::from_iter(documents));
        let mut others = texts.split_off(release.manifests().len());
        let (rewritten, post_render_failure) = match controller::post_render(options, &mut texts) {
            Ok(rewritten) => (rewritten, None),
            Err(problem) => (Vec::new(), Some(problem)),
        };
        others.extend(rewritten.iter().filter_map(|it| Some(it.rendered.as_ref()?.0.clone())));
        texts.extend(crds);

        let namespace = options.apply.namespace.as_deref().unwrap_or(release.namespace());
        let objects = ObjectSet::new(texts, namespace);
        let version = (release.kube_version().major(), release.kube_version().minor());
        let mut analysis = Analysis::for_version(options, objects, others, version);
        analysis.texts.set_rewritten(rewritten);
        Analysis {
            rendering: Some(Rendering::new(settings.clone(), release, analysis.texts.clone())),
            settings: Some(settings),
            failures,
            post_render_failure,
            ..analysis
        }
    }
}

/// What rules ask.
impl Analysis {
    /// The chart and its values, whether or not they render.
    pub fn settings(&self) -> Option<&ReleaseBuilder> {
        self.settings.as_ref()
    }

    /// What the chart rendered to, without the templates that failed.
    pub fn rendering(&self) -> Option<&Rendering> {
        self.rendering.as_ref()
    }

    /// Why the release does not render: one error for each broken template.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// Whether no object is absent merely because its text is broken. Only then may a rule say
    /// that something is missing.
    pub fn is_complete(&self) -> bool {
        self.failures.is_empty() && self.objects.texts().iter().all(Text::is_yaml)
    }

    /// The objects that are checked, with the CRDs of `crds/`.
    pub fn objects(&self) -> &ObjectSet {
        &self.objects
    }

    /// Whether the span is in a file that never reaches the cluster, so that its faults do no harm.
    pub fn is_never_applied(&self, span: Span) -> bool {
        self.options.skips_crds && is_chart_crd(span.input)
    }

    /// Every text that a span may point into.
    pub fn texts(&self) -> &Texts {
        &self.texts
    }

    /// The objects that templates wrote.
    pub fn rendered_objects(&self) -> impl Iterator<Item = &Object<'_>> {
        let is_rendered = |object: &&Object<'_>| {
            self.rendering().is_some_and(|it| it.is_rendered(object.root.span()))
        };
        self.objects.all().iter().filter(is_rendered)
    }

    /// Every field of those objects.
    pub fn rendered_fields(&self) -> impl Iterator<Item = (&Object<'_>, Field<'_>)> {
        self.rendered_objects().flat_map(fields_of)
    }

    /// The hooks that the options leave out.
    pub fn skipped_hooks(&self) -> usize {
        let manifests = self.rendering.iter().flat_map(|it| it.release.manifests());
        manifests.filter(|it| self.options.skips(it)).count()
    }

    /// The major and the minor version of the cluster.
    pub fn kube_version(&self) -> (u64, u64) {
        self.kube_version
    }

    /// The kinds that the cluster serves once the release's own CRDs are there.
    pub fn catalog(&self) -> Catalog<'_> {
        let mut catalog = self.options.catalog(self.kube_version);
        catalog.add_crds(self.objects.all());
        self.borrowed.define_in(&mut catalog);
        catalog
    }

    /// What the objects need of other releases and of schema locations.
    pub fn borrowed(&self) -> &Borrowed {
        &self.borrowed
    }

    /// Where the pods and claims go, if there is a cluster, and what stands in their way.
    pub fn placement(&self) -> &(Option<Placement>, Vec<Finding>) {
        self.placement.get_or_init(|| {
            let (objects, cluster) = (&self.objects, self.cluster_with_nodes());
            let place =
                || placement::place(objects.all(), objects.namespace(), cluster, self.validation());
            self.failures.is_empty().then(place).unwrap_or_default()
        })
    }

    /// The files that stand for all that was checked: `Chart.yaml` and the values, or the manifests.
    pub fn main_files(&self) -> Vec<String> {
        let Some(settings) = &self.settings else {
            return self.objects.texts().iter().map(|text| text.name().to_owned()).collect();
        };
        let (sources, values) = (settings.sources(), settings.user_values().as_map().values());
        let metadata = settings.chart().file("Chart.yaml").map(|file| file.source_number());
        let numbers = metadata.into_iter().chain(values.map(|value| value.origin.source));
        let mut files =
            Vec::from_iter(numbers.filter_map(|it| Some(sources.get(it)?.path().to_owned())));
        files.dedup();
        files
    }

    /// The release, if every template rendered.
    pub fn into_release(self) -> Option<Release> {
        self.rendering.filter(|_| self.failures.is_empty()).map(|it| it.release)
    }
}

fn fields_of<'o>(object: &'o Object<'o>) -> impl Iterator<Item = (&'o Object<'o>, Field<'o>)> {
    object.root.descendants().map(move |field| (object, field))
}
