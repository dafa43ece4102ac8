//! Rendering with a tracer of another crate's. It is not promised.

use chartwright_template::{Arena, Context, Tracer};

use crate::{Release, ReleaseBuilder, Result, Sources};

/// A render whose values stay alive after it has run, so that a tracer can hold on to them.
pub struct WatchedRender<'a> {
    settings: &'a ReleaseBuilder,
    cx: Context<'a>,
    sources: &'a Sources,
}

impl ReleaseBuilder {
    pub(crate) fn watched<R>(&self, watch: impl for<'a> FnOnce(WatchedRender<'a>) -> R) -> R {
        let (sources, arena) = (self.sources(), Arena::new(self.host.clone()));
        watch(WatchedRender { settings: self, cx: arena.context(), sources: &sources })
    }

    pub(crate) fn quick_secrets(mut self) -> Self {
        self.host.quick_secrets = true;
        self
    }
}

impl<'a> WatchedRender<'a> {
    /// The render's memory and its count of steps.
    pub fn context(&self) -> Context<'a> {
        self.cx
    }

    /// Renders once. An error is not traced to its cause.
    pub fn run(&self, tracer: &mut impl Tracer<'a>) -> Result<Release> {
        self.settings.check_installable()?;
        let run = self.settings.run(self.cx, self.sources, tracer)?;
        self.settings.finish(&run, self.sources)
    }

    /// Runs the templates once, and reads none of their output.
    pub fn run_templates(&self, tracer: &mut impl Tracer<'a>) -> Result<()> {
        self.settings.run(self.cx, self.sources, tracer).map(drop)
    }
}
