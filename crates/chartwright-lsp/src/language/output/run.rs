//! A render that goes on past the actions that fail, and records what each of the others did.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use chartwright::internal::upgrade::with_chart;
use chartwright::internal::{ChartInternals, ReleaseBuilderInternals, failed_at};
use chartwright::trace::Site;
use chartwright::{Origin, ReleaseBuilder, Sources};
use chartwright_check::internal::as_installed;
use chartwright_template::{Context, Tracer, Value, format};

use crate::language::Snapshot;
use crate::language::index::{Index, Span, TemplateKind, TemplateText};
use crate::language::syntax::actions::actions;
use crate::language::syntax::mend::{Failures, Mended, note_failure};

/// Each costs a render.
const MOST_FAILURES: usize = 24;
/// An action that runs more often is known by its first few outputs.
const MOST_OUTPUTS: usize = 4;

pub struct Run<'i> {
    index: &'i Index,
    /// The release with the texts that ran.
    pub release: ReleaseBuilder,
    /// The templates of the index, by their source numbers.
    templates: HashMap<u32, &'i TemplateText>,
    /// Those that ran without some actions, with the ones that failed.
    shortened: HashMap<u32, (Mended, Failures)>,
    /// By the file and an offset in the action.
    records: BTreeMap<(usize, usize), Record>,
    /// Whether every template ran to its end.
    pub is_finished: bool,
}

/// What one action did.
#[derive(Default)]
pub struct Record {
    /// The first few that differ.
    pub outputs: Vec<String>,
    /// How often it printed or, if it opens a block, entered that.
    pub runs: usize,
    /// How often it did not enter its block.
    pub skips: usize,
}

impl<'i> Run<'i> {
    /// Runs all templates, as a check does.
    pub fn new(snapshot: &Snapshot<'_>, index: &'i Index) -> Run<'i> {
        Run::of(as_installed(snapshot.checker, snapshot.release), index)
    }

    /// Runs only the template with this name, and reads no CRD for `.Capabilities`.
    pub fn of_file(snapshot: &Snapshot<'_>, index: &'i Index, name: String) -> Run<'i> {
        Run::of(snapshot.release.clone().only_templates(move |it| it == name), index)
    }

    fn of(release: ReleaseBuilder, index: &'i Index) -> Run<'i> {
        let release = release.quick_secrets().skip_schema_validation(true);
        let (templates, shortened, records) = Default::default();
        let mut run = Run { index, release, templates, shortened, records, is_finished: false };
        for template in &index.templates {
            if let TemplateKind::File { source, .. } = template.kind {
                run.templates.insert(source, template);
                if template.file == index.current || template.mended.is_changed() {
                    run.replace_text(source, &template.mended.text);
                }
            }
        }
        for _ in 0..MOST_FAILURES {
            let (result, records) = run.release.watched(|render| {
                let (cx, sources) = (render.context(), run.release.sources());
                let mut watcher =
                    Watcher { cx, sources, output: Vec::new(), records: HashMap::new() };
                (render.run_templates(&mut watcher), watcher.records)
            });
            let written = |(origin, record)| Some((run.written(origin)?, record));
            run.records = records.into_iter().filter_map(written).collect();
            run.is_finished = result.is_ok();
            let error = result.err().filter(|it| !is_out_of_bounds(it));
            if error.and_then(|it| run.leave_out(failed_at(&it)?)).is_none() {
                break;
            }
        }
        run
    }

    fn replace_text(&mut self, source: u32, text: &str) {
        if let Some(chart) = self.release.chart().with_template_text(source, text.as_bytes()) {
            self.release = with_chart(self.release.clone(), chart);
        }
    }

    fn leave_out(&mut self, action: Origin) -> Option<()> {
        let (file, offset) = self.written(action)?;
        let text = &self.index.files[file].text;
        let mut failures =
            self.shortened.get(&action.source).map(|it| it.1.clone()).unwrap_or_default();
        note_failure(&actions(text), offset, &mut failures)?;
        let mended = Mended::without(text, &mut failures)?;
        self.replace_text(action.source, &mended.text);
        self.shortened.insert(action.source, (mended, failures));
        Some(())
    }

    /// The file and the offset at which a byte of a template that ran is written.
    pub fn written(&self, origin: Origin) -> Option<(usize, usize)> {
        let template = self.templates.get(&origin.source)?;
        let mended = self.shortened.get(&origin.source).map_or(&template.mended, |it| &it.0);
        Some((template.file, mended.offset(origin.offset as usize)))
    }

    /// There is none for an action that did not run, or only sets a variable.
    pub fn record(&self, action: Span) -> Option<&Record> {
        let mut records =
            self.records.range((action.file, action.start)..(action.file, action.end));
        records.next().map(|(_, record)| record).filter(|_| !self.has_failed(action))
    }

    pub fn has_failed(&self, action: Span) -> bool {
        let mut failed = self.shortened.iter().filter(|it| it.1.1.contains_key(&action.start));
        failed.any(|(source, _)| self.templates[source].file == action.file)
    }
}

/// Whether another render would only use up the same time again.
fn is_out_of_bounds(error: &chartwright::Error) -> bool {
    matches!(error.kind(), chartwright::ErrorKind::Limit | chartwright::ErrorKind::Cancelled)
}

struct Watcher<'a> {
    cx: Context<'a>,
    sources: Sources,
    /// A copy of the engine's, which shows what a `template` action wrote.
    output: Vec<u8>,
    records: HashMap<Origin, Record>,
}

impl Watcher<'_> {
    fn note_output(&mut self, action: Site, start: usize) {
        let record = self.records.entry(action.origin()).or_default();
        record.runs += 1;
        if record.outputs.len() < MOST_OUTPUTS {
            let text = String::from_utf8_lossy(self.output.get(start..).unwrap_or_default());
            // Past a limit, the engine's next step fails too.
            if !record.outputs.iter().any(|it| *it == text) && self.cx.reserve(text.len()).is_ok() {
                record.outputs.push(text.into_owned());
            }
        }
    }
}

impl<'a> Tracer<'a> for Watcher<'a> {
    fn branched(&mut self, condition: Site, _: u32, _: Value<'a>, enters: bool) {
        let record = self.records.entry(condition.origin()).or_default();
        *if enters { &mut record.runs } else { &mut record.skips } += 1;
    }

    fn called_template(&mut self, action: Site, start: usize) {
        self.note_output(action, start);
    }

    fn wrote_text(&mut self, text: Site, start: usize) {
        self.output.resize(start, b' ');
        let source = self.sources.get(text.source).map(|it| it.text()).unwrap_or_default();
        self.output.extend(source.get(text.start as usize..text.end as usize).unwrap_or_default());
    }

    fn printed(&mut self, action: Site, value: Value<'a>, output: Range<usize>) {
        self.output.resize(output.start, b' ');
        // Helm takes the engine's words for a nil out again.
        if !value.is_nil() {
            // The engine has just written it, so only a limit can fail this, and its next step too.
            _ = format::write_value(self.cx, &mut self.output, format::printable(value));
        }
        self.note_output(action, output.start);
    }

    fn captured(&mut self, start: usize, _: &'a [u8]) -> Origin {
        self.output.truncate(start);
        Origin::NONE
    }

    fn run_started(&mut self) {
        self.output.clear();
    }
}
