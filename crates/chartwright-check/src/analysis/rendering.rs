//! A rendered release, with a source map that is made when it is first asked for.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use chartwright::internal::{ChartInstance, TreeInternals, TreeMap, enabled_charts};
use chartwright::trace::{Site, Trace};
use chartwright::{Manifest, Release, ReleaseBuilder, RenderedFile, Values, internal};

use super::execution::Execution;
use super::texts::{FIRST_POST_RENDERED, Texts};
use super::traced::Traced;
use super::value_index::ValueIndex;
use crate::diagnostic::Location;
use crate::finding::Span;

pub(crate) struct Rendering {
    /// Renders the same bytes again.
    pub settings: ReleaseBuilder,
    pub release: Release,
    pub texts: Texts,
    trace: OnceCell<Option<Trace>>,
    /// The trace of only the templates that have findings, which is cheaper.
    partial_trace: OnceCell<Trace>,
    charts: OnceCell<Vec<ChartInstance>>,
    merged: OnceCell<ValueIndex>,
    defaults: OnceCell<ValueIndex>,
    execution: OnceCell<Execution>,
}

impl Rendering {
    pub(super) fn new(settings: ReleaseBuilder, release: Release, texts: Texts) -> Rendering {
        let (trace, partial_trace, charts, merged, defaults, execution) = Default::default();
        Rendering {
            settings,
            release,
            texts,
            trace,
            partial_trace,
            charts,
            merged,
            defaults,
            execution,
        }
    }

    /// The document that a span's `input` names: the release's manifests come first, and then the
    /// hooks that Helm drops. The files of `crds/` are none. For a post-rendered text, it is the
    /// one that the text was made from.
    pub fn manifest(&self, input: usize) -> Option<&Manifest> {
        let input = input.checked_sub(FIRST_POST_RENDERED).unwrap_or(input);
        let manifests = self.release.manifests();
        let dropped = || internal::dropped_hooks(&self.release).get(input - manifests.len());
        manifests.get(input).or_else(dropped)
    }

    /// There is none if tracing goes past a limit, or if `lookup` gives another answer this time.
    fn trace(&self) -> Option<&Trace> {
        let record = || self.record(self.settings.clone(), self.release.files().iter());
        self.partial_trace.get().or_else(|| self.trace.get_or_init(record).as_ref())
    }

    /// Says that only these spans will be asked about, so that other templates need not run again.
    pub fn narrow_to(&self, spans: impl Iterator<Item = Span>) {
        let manifests = spans.filter_map(|span| self.manifest(span.input));
        let indexes: BTreeSet<_> = manifests.map(Manifest::file_index).collect();
        if indexes.is_empty() || self.trace.get().is_some() || self.partial_trace.get().is_some() {
            return;
        }
        let files = indexes.iter().map(|&index| &self.release.files()[index]);
        let names: HashSet<_> = files.clone().map(|file| file.name().to_owned()).collect();
        let settings = self.settings.clone().only_templates(move |name| names.contains(name));
        // One of the others may have changed the values, and then all must run.
        if let Some(trace) = self.record(settings, files) {
            self.partial_trace.get_or_init(|| trace);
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
        self.manifest(span.input).is_some()
    }

    /// The manifest that holds a span. A post-rendered text has no source map.
    pub fn traced(&self, span: Span) -> Option<Traced<'_>> {
        let manifest =
            self.manifest(span.input).filter(|_| self.texts.rewritten(span).is_none())?;
        let file = &self.release.files()[manifest.file_index()];
        Some(Traced { trace: self.trace()?, file, document: manifest.range() })
    }

    /// The chart and its enabled subcharts.
    pub fn charts(&self) -> &[ChartInstance] {
        self.charts.get_or_init(|| enabled_charts(&self.settings).unwrap_or_default())
    }

    /// The `values.yaml` of each of [`charts`](Self::charts).
    pub fn default_values(&self) -> impl Iterator<Item = &TreeMap> {
        let helm = self.release.helm_version();
        self.charts().iter().filter_map(move |it| it.chart.default_values(helm).ok()?.as_map())
    }

    /// The values that the templates saw.
    pub fn merged(&self) -> &ValueIndex {
        self.merged.get_or_init(|| ValueIndex::of(&self.settings))
    }

    /// The values that they would see without the user's.
    pub fn defaults(&self) -> &ValueIndex {
        self.defaults.get_or_init(|| ValueIndex::of(&self.settings.clone().values(Values::new())))
    }

    /// What ran, and what `default` and `.Files` did without a word. This costs another render.
    pub fn execution(&self) -> &Execution {
        self.execution.get_or_init(|| Execution::of(&self.settings))
    }

    /// Where the first byte of a span was written or, with no source map, where it is in the output.
    pub fn locate(&self, span: Span) -> Option<Location> {
        let Some(span) = self.texts.as_rendered(span) else { return self.texts.locate(span) };
        if let Some(traced) = self.traced(span) {
            return self.locate_site(traced.site(span));
        }
        let mut location = self.texts.locate(span)?;
        if let Some(manifest) = self.manifest(span.input) {
            let before =
                &self.release.files()[manifest.file_index()].bytes()[..manifest.range().start];
            location.line += before.iter().filter(|&&byte| byte == b'\n').count();
            location.file = format!("output of {}", location.file);
        }
        Some(location)
    }

    pub fn locate_site(&self, site: Site) -> Option<Location> {
        self.trace()?.locate_site(site).map(Location::from_source)
    }
}
