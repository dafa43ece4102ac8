//! Rendering with a recorder.

use std::sync::{Mutex, PoisonError};

use chartwright_template::trace::{Detail, Recorder};
use chartwright_template::{Arena, Untraced};

use super::diagnose::{
    Explanation, diagnose, explanations, gains_from_trace, undiagnosed, without_trace,
};
use super::secrecy::hide_secrets;
use super::{Coverage, Trace};
use crate::render::Run;
use crate::{Error, ErrorKind, Release, ReleaseBuilder, RenderedFile, Result, Source, Sources};

/// A failed render is run again to trace the cause, unless that would take seconds.
const MAX_STEPS_TO_REPLAY: u64 = 20_000_000;

/// More repairs than this rarely make one document parse.
const MOST_EXPLANATIONS: usize = 64;

/// Rendering with a trace.
impl ReleaseBuilder {
    /// Does what [`render`](Self::render) does, and records how. There is a trace of a failure too.
    pub fn render_traced(&self) -> (Result<Release>, Trace) {
        let (release, trace) =
            self.record(Detail::Everything, |run, sources| self.finish(run, sources));
        (self.check_installable().and(release), trace)
    }

    /// Does what [`render_files`](Self::render_files) does, and records how.
    pub fn render_files_traced(&self) -> (Result<Vec<RenderedFile>>, Trace) {
        self.record(Detail::Everything, |run, _| Ok(run.files()))
    }

    pub(crate) fn render_files_counted(
        &self,
        total: &Mutex<Coverage>,
    ) -> Result<Vec<RenderedFile>> {
        let (files, trace) = self.record(Detail::Hits, |run, _| Ok(run.files()));
        total.lock().unwrap_or_else(PoisonError::into_inner).add(trace.record.hits());
        files
    }

    pub(crate) fn empty_coverage(&self) -> Coverage {
        let idle = self.clone().skip_schema_validation(true).only_templates(|_| false);
        idle.record(Detail::AllHits, |_, _| Ok(())).1.coverage()
    }

    /// Each likely cause of output that is not a manifest, the likeliest first.
    pub(crate) fn explain_output(&self) -> Vec<Explanation> {
        let finish = |run: &Run<'_>, sources: &Sources| self.finish(run, sources);
        let (result, trace) = self.record_undiagnosed(Detail::Everything, finish);
        let Some((error, replay)) = result.err().filter(|it| it.0.kind() == ErrorKind::Manifest)
        else {
            return Vec::new();
        };
        let hidden = |it: Explanation| Explanation { error: hide_secrets(it.error, &replay), ..it };
        explanations(&error, &trace, self, MOST_EXPLANATIONS).into_iter().map(hidden).collect()
    }

    fn record<R>(
        &self,
        detail: Detail,
        finish: impl FnOnce(&Run<'_>, &Sources) -> Result<R>,
    ) -> (Result<R>, Trace) {
        let (result, trace) = self.record_undiagnosed(detail, finish);
        let result = result.map_err(|(error, replay)| match detail {
            Detail::Everything => hide_secrets(diagnose(error, &trace, self), &replay),
            _ => hide_secrets(error, &replay),
        });
        (result, trace)
    }

    /// An error comes with the settings that replay it.
    fn record_undiagnosed<R>(
        &self,
        detail: Detail,
        finish: impl FnOnce(&Run<'_>, &Sources) -> Result<R>,
    ) -> (Result<R, (Error, Box<Self>)>, Trace) {
        let sources = self.sources();
        let arena = Arena::new(self.host.clone());
        let texts = |number| sources.get(number).map(Source::text);
        let mut recorder = Recorder::new(arena.context(), &texts, detail);
        let run = self.run(arena.context(), &sources, &mut recorder);
        let outputs = match &run {
            Ok(run) if detail == Detail::Everything => run
                .files()
                .into_iter()
                .zip(run.outputs.iter().map(|(_, text)| text.origin))
                .collect(),
            _ => Vec::new(),
        };
        let record = recorder.finish();
        let result = run.and_then(|run| finish(&run, &sources));
        let trace =
            Trace { record, sources: sources.clone(), values: self.values.clone(), outputs };
        (result.map_err(|error| (error, self.replaying(&arena))), trace)
    }

    /// Renders plainly. After a failure it renders again with a trace, to find the line to blame.
    pub(crate) fn run_and_diagnose<R>(
        &self,
        finish: impl Fn(&Run<'_>, &Sources) -> Result<R>,
    ) -> Result<R> {
        let (sources, arena) = (self.sources(), Arena::new(self.host.clone()));
        let run = self.run(arena.context(), &sources, &mut Untraced);
        let error = match run.and_then(|run| finish(&run, &sources)) {
            Ok(result) => return Ok(result),
            Err(error) => error,
        };
        let (replay, steps) = (self.replaying(&arena), arena.context().steps());
        drop(arena);
        if !gains_from_trace(&error) {
            return Err(hide_secrets(without_trace(error, self), &replay));
        }
        // The trace itself may go past a limit.
        let traced =
            (steps <= MAX_STEPS_TO_REPLAY).then(|| replay.record(Detail::Everything, finish));
        let traced = traced.and_then(|it| it.0.err()).filter(|it| it.kind() == error.kind());
        Err(traced.unwrap_or_else(|| hide_secrets(undiagnosed(error), &replay)))
    }

    /// Settings that run the templates as in `arena` once more, and call no closure of the caller's.
    fn replaying(&self, arena: &Arena) -> Box<Self> {
        let mut replay = self.clone().skip_schema_validation(true);
        replay.host = arena.replay_host();
        Box::new(replay)
    }
}
