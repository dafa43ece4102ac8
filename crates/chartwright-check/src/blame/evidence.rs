//! A release's source map, which is only made once something asks for it.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use chartwright::trace::{Author, Site, Trace};
use chartwright::{Manifest, Release, ReleaseBuilder, RenderedFile, TreeMap, Values};

use super::members::{self, Member};
use super::settings::Settings;
use super::traced::Traced;
use crate::diagnostic::Location;
use crate::finding::Span;
use crate::input::Input;

pub(crate) struct Evidence<'a> {
    /// Renders the same bytes again.
    pub settings: &'a ReleaseBuilder,
    pub release: &'a Release,
    /// The first are the release's manifests, in their order. Any others are files of their own.
    pub inputs: &'a [Input<'a>],
    trace: OnceCell<Option<Trace>>,
    charts: OnceCell<Vec<Member>>,
    merged: OnceCell<Settings>,
    defaults: OnceCell<Settings>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        settings: &'a ReleaseBuilder,
        release: &'a Release,
        inputs: &'a [Input<'a>],
    ) -> Evidence<'a> {
        let (trace, charts, merged, defaults) = Default::default();
        Evidence { settings, release, inputs, trace, charts, merged, defaults }
    }

    /// There is none if tracing goes past a limit, or if `lookup` gives another answer this time.
    fn trace(&self) -> Option<&Trace> {
        self.trace
            .get_or_init(|| self.record(self.settings.clone(), self.release.files().iter()))
            .as_ref()
    }

    /// Says that only these spans will be asked about, so that other templates need not run again.
    pub(super) fn narrow_to(&self, spans: impl Iterator<Item = Span>) {
        let manifests = spans.filter_map(|span| self.release.manifests().get(span.input));
        let indexes: BTreeSet<_> = manifests.map(Manifest::file_index).collect();
        if indexes.is_empty() || self.trace.get().is_some() {
            return;
        }
        let files = indexes.iter().map(|&index| &self.release.files()[index]);
        let names: HashSet<_> = files.clone().map(|file| file.name().to_owned()).collect();
        let settings = self.settings.clone().only_templates(move |name| names.contains(name));
        // One of the others may have changed the values, and then all must run.
        if let Some(trace) = self.record(settings, files) {
            self.trace.get_or_init(|| Some(trace));
        }
    }

    /// Random text differs where fewer templates run, but keeps its length, and so its map.
    fn record<'f>(
        &self,
        settings: ReleaseBuilder,
        wanted: impl Iterator<Item = &'f RenderedFile>,
    ) -> Option<Trace> {
        let outline = |file: &'_ RenderedFile| -> Vec<_> {
            file.bytes().split(|&byte| byte == b'\n').map(<[u8]>::len).collect()
        };
        let (files, trace) = settings.skip_schema_validation(true).render_files_traced();
        files.ok()?.iter().map(outline).eq(wanted.map(outline)).then_some(trace)
    }

    /// Whether a template wrote this, which is not so in the files of `crds/`.
    pub fn is_rendered(&self, span: Span) -> bool {
        span.input < self.release.manifests().len()
    }

    /// The manifest that holds a span.
    pub fn traced(&self, span: Span) -> Option<Traced<'_>> {
        let manifest = self.release.manifests().get(span.input)?;
        let file = &self.release.files()[manifest.file_index()];
        Some(Traced { trace: self.trace()?, file, document: manifest.range() })
    }

    pub fn charts(&self) -> &[Member] {
        self.charts.get_or_init(|| members::of(self.settings.chart(), self.release))
    }

    /// The `values.yaml` of each of [`charts`](Self::charts).
    pub fn default_values(&self) -> impl Iterator<Item = &TreeMap> {
        let helm = self.release.helm_version();
        self.charts().iter().filter_map(move |it| it.chart.default_values(helm).ok()?.as_map())
    }

    /// The values that the templates saw.
    pub(super) fn merged(&self) -> &Settings {
        self.merged.get_or_init(|| Settings::of(self.settings))
    }

    /// The values that they would see without the user's.
    pub(super) fn defaults(&self) -> &Settings {
        self.defaults.get_or_init(|| Settings::of(&self.settings.clone().values(Values::new())))
    }

    /// Where the first byte of a span was written or, with no source map, where it is in the output.
    pub fn locate(&self, span: Span) -> Option<Location> {
        if let Some(traced) = self.traced(span) {
            return self.locate_site(traced.site(span));
        }
        let mut location = self.inputs.get(span.input)?.locate(span);
        if let Some(manifest) = self.release.manifests().get(span.input) {
            let before =
                &self.release.files()[manifest.file_index()].bytes()[..manifest.range().start];
            location.line += before.iter().filter(|&&byte| byte == b'\n').count();
            location.file = format!("output of {}", location.file);
        }
        Some(location)
    }

    /// A line of values that looks like a credential's is not quoted.
    pub fn locate_site(&self, site: Site) -> Option<Location> {
        let trace = self.trace()?;
        let place = trace.locate_site(site)?;
        let hides = trace.author(site.origin()) != Author::Template && place.mentions_credential();
        Some(if hides { Location::masked(place) } else { Location::from_source(place) })
    }
}
