//! Parses a large chart's templates on a second thread, while its first render merges the values.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::{Store, TemplateFile};

/// Less text than this is parsed in the time that a thread takes to start.
const WORTH_A_THREAD: usize = 48 << 10;

impl Store {
    /// Runs `render`. A template is parsed once, by whichever thread gets to it first.
    pub fn parsing_ahead<R>(&self, render: impl FnOnce() -> R) -> R {
        let size = || self.templates().map(|(_, text)| text.len()).sum::<usize>();

        if self.is_in_use.swap(true, Ordering::Relaxed) || size() < WORTH_A_THREAD {
            return render();
        }
        let is_over = AtomicBool::new(false);
        let parse = || {
            let wanted = self.templates().take_while(|_| !is_over.load(Ordering::Relaxed));
            wanted.for_each(|(template, text)| _ = template.parse(text));
        };
        thread::scope(|scope| {
            // If no thread can be had, the render parses everything itself.
            _ = thread::Builder::new().spawn_scoped(scope, parse);
            let result = render();
            is_over.store(true, Ordering::Relaxed);
            result
        })
    }

    /// Against the order of a render, so that the two meet in the middle. That also leaves for last
    /// the subcharts, which may be switched off.
    fn templates(&self) -> impl Iterator<Item = (&TemplateFile, &[u8])> {
        let templates = self.units.iter().rev().flat_map(|unit| &unit.templates);
        templates.map(|template| (template, self.sources[template.source as usize].text()))
    }
}
