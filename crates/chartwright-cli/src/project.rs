//! What the commands that work on a whole repository share: its settings, its releases, progress.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::bail;
use chartwright_check::Checker;
use chartwright_check::repository::Repository;
use chartwright_project::paths::openable;
use chartwright_project::{Found, Inputs, Project, Settings};
use indicatif::{ProgressBar, ProgressStyle};

use crate::flags::{GlobalFlags, ReleaseFlags};

/// How often a log that is no terminal gets a line of progress.
const SECONDS_BETWEEN_LINES: u64 = 10;

/// The settings in or above `folder`. From now on their Helm is the default.
pub fn settings(folder: &Path, global: &GlobalFlags) -> anyhow::Result<Settings> {
    let settings = Settings::find(folder)?;
    settings.helm_version.into_iter().for_each(|helm| global.fall_back_to(helm));
    Ok(settings)
}

/// The settings, with the flags over them.
pub fn repository(
    settings: &Settings,
    checker: Checker,
    flags: &ReleaseFlags,
    global: &GlobalFlags,
) -> anyhow::Result<Repository> {
    let mut repository = Repository::new(settings, checker.api_versions(flags.api_versions()))?;
    repository.helm_version = global.helm_version();
    repository.kube_version = flags.kube_version()?;
    repository.namespace = global.namespace().map(str::to_owned);
    repository.values = flags.values(global)?;
    repository.adjustment = flags.adjustment(global)?;
    repository.limits = flags.limits.limits();
    Ok(repository)
}

/// The releases in `folder`. To find nothing is an error: a gate must not pass on the wrong folder.
pub fn load(folder: &Path, settings: &Settings, inputs: &impl Inputs) -> anyhow::Result<Project> {
    let project = Project::load(folder, settings, inputs);
    let Found { releases, manifests, problems, gaps, .. } = &project.found;
    let is_empty = releases.is_empty() && manifests.is_empty() && problems.is_empty();
    if is_empty && gaps.is_empty() && project.charts.is_empty() {
        return nothing_found(folder);
    }
    Ok(project)
}

pub fn nothing_found<T>(folder: &Path) -> anyhow::Result<T> {
    bail!(
        "found no Chart.yaml in or below {}, outside what .gitignore and {} leave out: name a chart",
        openable(folder).display(),
        Settings::FILE
    )
}

/// A bar that is drawn only if standard error is a terminal.
pub struct ClearedOnDrop(pub ProgressBar);

impl ClearedOnDrop {
    pub fn new(template: &str) -> Self {
        let style = ProgressStyle::with_template(template);
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::no_length().with_style(style))
    }
}

impl Drop for ClearedOnDrop {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// A bar on a terminal, and else a line now and then, which a short run never prints.
pub fn show_progress(repository: &mut Repository) -> ClearedOnDrop {
    let bar = ClearedOnDrop::new("{bar:24} {pos} of {len} releases");
    let (shown, start, lines) = (bar.0.clone(), Instant::now(), AtomicU64::new(0));
    let is_terminal = io::stderr().is_terminal();
    repository.on_progress(move |done, all| {
        shown.set_length(all as u64);
        shown.set_position(done as u64);
        let due = start.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if !is_terminal && lines.swap(due, Ordering::Relaxed) < due {
            writeln!(io::stderr(), "{done} of {all} releases done").ok();
        }
    });
    bar
}
