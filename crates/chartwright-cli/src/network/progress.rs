//! Prints the client's progress on standard error.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use chartwright::HelmVersion;
use chartwright::internal::CommandDifferences;
use chartwright_repo::Event;
use chartwright_yaml::terminal::escape_line;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

/// A bar for each download, which is drawn only on a terminal.
pub struct Progress {
    helm: HelmVersion,
    screen: MultiProgress,
    bars: Mutex<HashMap<String, ProgressBar>>,
}

impl Progress {
    pub fn new(helm: HelmVersion) -> Self {
        Self { helm, screen: MultiProgress::new(), bars: Mutex::default() }
    }

    pub fn show(&self, event: Event<'_>) {
        let mut bars = self.bars.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Receiving { url, received, total, .. } => {
                let bar = bars.entry(url.to_owned()).or_insert_with(|| self.bar(url, total));
                bar.set_position(received);
            }
            Event::Received { url, .. } => {
                bars.remove(url).iter().for_each(ProgressBar::finish_and_clear)
            }
            Event::Retrying { reason, .. } => {
                self.say(format_args!("warning: {reason}; trying again"))
            }
            Event::Pulled { reference, digest, .. } if self.helm.reports_pulls_on_stdout() => {
                let (reference, digest) = (escape_line(reference), escape_line(digest));
                let print = || writeln!(io::stdout(), "Pulled: {reference}\nDigest: {digest}");
                self.screen.suspend(print).ok();
            }
            Event::Pulled { reference, digest, .. } => {
                self.say(format_args!("Pulled: {reference}"));
                self.say(format_args!("Digest: {digest}"));
            }
            Event::Removed { path, copy: None, .. } => {
                self.say(format_args!("Removed {}", path.display()))
            }
            Event::Removed { path, copy: Some(copy), .. } => {
                let (path, copy) = (path.display(), copy.display());
                self.say(format_args!("Moved {path}, which no lock lists, to {copy}"))
            }
            _ => {}
        }
    }

    fn bar(&self, url: &str, total: Option<u64>) -> ProgressBar {
        let template = match total {
            Some(_) => "{bar:24} {bytes:>10} of {total_bytes}  {wide_msg}",
            None => "{spinner} {bytes:>10}  {wide_msg}",
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = self.screen.add(ProgressBar::new(total.unwrap_or(0)));
        bar.with_style(style).with_message(url.to_owned())
    }

    fn say(&self, line: std::fmt::Arguments<'_>) {
        self.screen.suspend(|| writeln!(io::stderr(), "{}", escape_line(&line.to_string()))).ok();
    }
}
