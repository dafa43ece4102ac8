//! Rendering with a recorder.

use std::sync::{Mutex, PoisonError};

use chartwright_template::trace::{Detail, Recorder};
use chartwright_template::{Arena, Untraced};

use super::diagnose::{
    Explanation, diagnose, explanations, gains_from_trace, undiagnosed, without_trace,
};
use super::secrecy::{LookedUp, hide_secrets};
use super::{Coverage, Trace};
use crate::render::Run;
use crate::{ErrorKind, Release, ReleaseBuilder, RenderedFile, Result, Source, Sources};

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

    /// Fixes the clock and the random seed where they are not set yet, so that a later traced
    /// render gives the same bytes as a plain one. The seed is from the system's secure generator.
    pub fn repeatable(mut self) -> Result<Self> {
        let arena = Arena::new(self.host);
        arena.context().now();
        arena.context().random().map(drop)?;
        self.host = arena.replay_host();
        Ok(self)
    }

    /// Each likely cause of output that is not a manifest, the likeliest first.
    pub(crate) fn explain_output(&self) -> Vec<Explanation> {
        let finish = |run: &Run<'_>, sources: &Sources| self.finish(run, sources);
        let (result, trace, looked_up) = self.record_undiagnosed(Detail::Everything, finish);
        let Some(error) = result.err().filter(|it| it.kind() == ErrorKind::Manifest) else {
            return Vec::new();
        };
        let hidden =
            |it: Explanation| Explanation { error: hide_secrets(it.error, self, &looked_up), ..it };
        explanations(&error, &trace, self, MOST_EXPLANATIONS).into_iter().map(hidden).collect()
    }

    fn record<R>(
        &self,
        detail: Detail,
        finish: impl FnOnce(&Run<'_>, &Sources) -> Result<R>,
    ) -> (Result<R>, Trace) {
        let (result, trace, looked_up) = self.record_undiagnosed(detail, finish);
        let result = result.map_err(|error| match detail {
            Detail::Everything => diagnose(error, &trace, self),
            _ => error,
        });
        (result.map_err(|error| hide_secrets(error, self, &looked_up)), trace)
    }

    fn record_undiagnosed<R>(
        &self,
        detail: Detail,
        finish: impl FnOnce(&Run<'_>, &Sources) -> Result<R>,
    ) -> (Result<R>, Trace, LookedUp) {
        let sources = self.sources();
        let looked_up = LookedUp::default();
        let arena = Arena::new(looked_up.watch(self.host.clone()));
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
        (result, trace, looked_up)
    }

    /// Renders plainly. After a failure it renders again with a trace, to find the line to blame.
    pub(crate) fn run_and_diagnose<R>(
        &self,
        finish: impl Fn(&Run<'_>, &Sources) -> Result<R>,
    ) -> Result<R> {
        let (sources, arena) = (self.sources(), Arena::new(self.host.clone()));
        let run = self.run(arena.context(), &sources, &mut Untraced);
        let hide = |error| hide_secrets(error, self, &LookedUp::default());
        let error = match run.and_then(|run| finish(&run, &sources)) {
            Err(error) if gains_from_trace(&error) => error,
            result => return result.map_err(|error| hide(without_trace(error, self))),
        };
        if arena.context().steps() > MAX_STEPS_TO_REPLAY {
            return Err(hide(undiagnosed(error)));
        }
        let mut replay = self.clone();
        replay.host = arena.replay_host();
        drop(arena);
        // The trace itself may go past a limit.
        let traced = replay.record(Detail::Everything, finish).0.err();
        Err(traced
            .filter(|it| it.kind() == error.kind())
            .unwrap_or_else(|| hide(undiagnosed(error))))
    }
}
