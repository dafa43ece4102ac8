//! What the commands that work on a whole repository share: its settings, its releases, progress.

use std::path::Path;
use std::sync::Arc;

use anyhow::bail;
use chartwright_check::Checker;
use chartwright_check::repository::Repository;
use chartwright_project::paths::openable;
use chartwright_project::{Found, Inputs, Project, Settings};

use crate::flags::{GlobalFlags, ReleaseFlags};
use crate::progress::Progress;

/// The settings in or above `folder`. From now on their Helm is the default.
pub fn settings(folder: &Path, global: &GlobalFlags) -> anyhow::Result<Settings> {
    let settings = Settings::find(folder)?;
    settings.helm_version.into_iter().for_each(|helm| global.fall_back_to(helm));
    Ok(settings)
}

/// The settings, with the flags over them, but for those that give values.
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
    repository.adjustment = flags.adjustment(global)?;
    repository.limits = flags.limits.limits();
    Ok(repository)
}

/// The releases in `folder`. To find nothing is an error: a gate must not pass on the wrong folder.
pub fn load(folder: &Path, settings: &Settings, inputs: &dyn Inputs) -> anyhow::Result<Project> {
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

/// Shows how many releases are done, until the result is dropped.
pub fn show_progress(repository: &mut Repository) -> Arc<Progress> {
    let progress = Arc::new(Progress::new("releases"));
    let shown = Arc::downgrade(&progress);
    repository
        .on_progress(move |done, all| shown.upgrade().iter().for_each(|it| it.show(done, all)));
    progress
}
