//! The flags that make `check` the gate of a repository's pull requests.

use std::path::Path;

use chartwright_check::Report;
use chartwright_check::repository::{Base, Project, Repository, Selection};
use chartwright_project::Inputs;
use chartwright_project::batch::Shard;
use chartwright_project::paths::openable;

#[derive(clap::Args)]
#[command(next_help_heading = "Pull requests")]
pub struct GateFlags {
    /// Check only the releases that are affected by what has changed since HEAD left this revision
    #[arg(long, value_name = "REF", conflicts_with = "manifests")]
    changed_since: Option<String>,

    /// Check only this part of the releases; 0/N and N/N are the same part
    #[arg(long, value_name = "I/N", conflicts_with = "manifests")]
    shard: Option<Shard>,

    /// Write today's errors and warnings to the baseline, so that only new ones are reported
    #[arg(long, conflicts_with_all = ["manifests", "fix", "diff"])]
    write_baseline: bool,

    /// Also report the findings that are in the baseline
    #[arg(long, conflicts_with = "write_baseline")]
    pub no_baseline: bool,
}

impl GateFlags {
    /// Whether a folder means all releases in it, even if it is a chart.
    pub fn need_a_folder(&self) -> bool {
        self.changed_since.is_some() || self.shard.is_some() || self.write_baseline
    }

    /// `given` are the files and folders that flags name. They are for every release.
    pub fn narrow<'p>(
        &self,
        mut selection: Selection,
        project: &Project,
        repository: &Repository,
        mut given: impl Iterator<Item = &'p Path>,
    ) -> anyhow::Result<Selection> {
        if let Some(revision) = &self.changed_since {
            let mut changes = Base::find(openable(&project.folder), revision)?.changes()?;
            if !given.any(|path| changes.touch(path)) {
                selection = selection.affected_by(&mut changes, project, repository.settings());
            }
        }
        Ok(self.shard.into_iter().fold(selection, Selection::shard))
    }

    pub fn check(
        &self,
        repository: &Repository,
        project: &Project,
        selection: &Selection,
        inputs: &dyn Inputs,
    ) -> anyhow::Result<Report> {
        if !self.write_baseline {
            return Ok(repository.check(project, selection, inputs));
        }
        let report = repository.write_baseline(project, selection, inputs)?;
        let path = repository.settings().baseline.display().to_string();
        anstream::eprintln!("wrote {}", chartwright_yaml::terminal::escape_line(&path));
        Ok(report)
    }
}
