//! Progress of a long run, on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

/// How often a log that is no terminal gets a line.
const SECONDS_BETWEEN_LINES: u64 = 10;

/// A bar on a terminal, which is cleared when this is dropped. Elsewhere it is a line now and then,
/// which a short run never prints.
pub struct Progress {
    bar: ProgressBar,
    /// What is counted, in the plural.
    unit: &'static str,
    lines: AtomicU64,
}

impl Progress {
    pub fn new(unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos} of {len} {prefix}{msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::no_length().with_style(style).with_prefix(unit);
        Self { bar, unit, lines: AtomicU64::new(0) }
    }

    pub fn show(&self, done: usize, all: usize) {
        self.bar.set_length(all as u64);
        self.bar.set_position(done as u64);
        let due = self.bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if self.lines.swap(due, Ordering::Relaxed) < due && !io::stderr().is_terminal() {
            writeln!(io::stderr(), "{done} of {all} {} done", self.unit).ok();
        }
    }

    /// Sets the words after the count in the bar.
    pub fn remark(&self, text: &str) {
        self.bar.set_message(format!(", {text}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
