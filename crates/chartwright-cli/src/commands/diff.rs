//! `render diff`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::{bail, ensure};
use chartwright::internal::upgrade::with_chart;
use chartwright::{Chart, ReleaseBuilder};
use chartwright_check::Report;
use chartwright_check::diff::{Diff, Installed, RepositoryDiff, Upgrade, ValueReuse};
use chartwright_check::repository::{Base, Comparison};
use chartwright_project::Project;
use chartwright_project::batch::Shard;
use chartwright_project::paths::openable;

use crate::failure::{as_report, ignore_closed_pipe};
use crate::flags::{
    CheckerFlags, DEFAULT_NAME, GlobalFlags, OldValuesFlags, ReleaseFlags, read_manifests,
};
use crate::inputs::CommandInputs;
use crate::project;

#[derive(clap::Args)]
#[command(
    next_help_heading = "Diff",
    // An upgrade names a release that exists.
    mut_arg("is_upgrade", |flag| flag.hide(true)),
    mut_arg("generate_name", |flag| flag.hide(true).conflicts_with("words")),
    mut_arg("name_template", |flag| flag.hide(true).conflicts_with("words")),
    mut_arg("cluster", |flag| flag.help(
        "Settle what depends on storage classes and volumes by `minikube`, `kind`, `cloud`, or a file \
         from `kubectl get -o yaml`, whose namespaces, quotas and policies also judge the upgrade")),
    mut_arg("seed", |flag| flag.hide(true)),
    after_help = "\
Examples:
  render diff --base origin/main --output markdown
  render diff shop shop-1.0.0.tgz ./shop -f prod.yaml
  render diff db bitnami/postgresql bitnami/postgresql --old-version 15.5.0 --version 16.0.0
  render diff shop ./shop ./shop --old-values prod.yaml -f prod.yaml --set persistence.size=20Gi
  kubectl get secret -l owner=helm,name=shop -o yaml | render diff - ./shop --reuse-values"
)]
pub struct Args {
    /// The release's name [default: that in OLD, or release-name], then two charts. OLD may also be
    /// a file with the release's Secret or with the output of `helm get manifest`; `-` is standard input.
    /// With --base, a folder or nothing
    #[arg(value_name = "[NAME] OLD NEW", help_heading = None)]
    words: Vec<String>,

    /// The form of the report
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Output::Text)]
    output: Output,

    /// Also exit with 1 if anything changes
    #[arg(long)]
    exit_code: bool,

    #[command(flatten)]
    checker: CheckerFlags,
    #[command(flatten)]
    repository: RepositoryFlags,
    #[command(flatten)]
    upgrade: UpgradeFlags,

    /// The version of a remote OLD [default: that of --version]
    #[arg(long, value_name = "CONSTRAINT", help_heading = OldValuesFlags::HEADING)]
    old_version: Option<String>,
    /// The URL of the repository that has OLD [default: that of --repo]
    #[arg(long, value_name = "URL", help_heading = OldValuesFlags::HEADING)]
    old_repo: Option<String>,

    #[command(flatten)]
    old_values: OldValuesFlags,
    #[command(flatten)]
    release: ReleaseFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A whole repository")]
struct RepositoryFlags {
    /// Diff every release against the commit at which HEAD left this git revision
    #[arg(long, value_name = "REF", conflicts_with_all = [
        "old_version", "old_repo", "OldValuesFlags", "UpgradeFlags", "version", "repo"])]
    base: Option<String>,
    /// Diff only the releases of this environment of chartwright.yaml
    #[arg(short, long, value_name = "NAME", requires = "base")]
    environment: Option<String>,
    /// Diff only this part of the releases; 0/N and N/N are the same part
    #[arg(long, value_name = "I/N", requires = "base")]
    shard: Option<Shard>,
    /// Also report the findings that are in the baseline
    #[arg(long, requires = "base")]
    no_baseline: bool,
    /// How many releases to diff at once [default: one for each core]
    #[arg(short, long, value_name = "NUMBER", requires = "base")]
    jobs: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "As in `helm upgrade`")]
struct UpgradeFlags {
    /// Keep the old values and the old chart's defaults, under the values given
    #[arg(long)]
    reuse_values: bool,
    /// Drop the old values even if none are given
    #[arg(long)]
    reset_values: bool,
    /// Keep the old values, with the new chart's defaults
    #[arg(long)]
    reset_then_reuse_values: bool,
    /// Replace objects rather than patching them
    #[arg(long, visible_alias = "force-replace")]
    force: bool,
    /// Take over fields that others manage (Helm 4)
    #[arg(long)]
    force_conflicts: bool,
    /// Adopt objects that exist and are not the release's
    #[arg(long)]
    take_ownership: bool,
    /// Whether to apply on the server (Helm 4); `auto` keeps the method of the installed release
    #[arg(long, value_name = "WHEN", value_parser = ["true", "false", "auto"])]
    server_side: Option<String>,
    /// Run no hooks
    #[arg(long)]
    no_hooks: bool,

    // These change nothing that is predicted.
    #[arg(short, long, hide = true, aliases = ["atomic", "rollback-on-failure", "cleanup-on-fail",
          "wait-for-jobs", "create-namespace", "render-subchart-notes", "hide-notes", "skip-crds"])]
    install: bool,
    #[arg(short, long, hide = true, aliases = ["timeout", "description", "history-max"])]
    labels: Vec<String>,
    #[arg(long, hide = true, alias = "dry-run", num_args = 0..=1, require_equals = true)]
    wait: Vec<String>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Output {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

/// Where it was that something could not be read.
enum Stage {
    Flags,
    Old,
    New,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    if let Some(revision) = &args.repository.base {
        return run_on_repository(revision, &args, global);
    }
    let mut stage = Stage::Flags;
    let diff = compare(&args, global, &mut stage).unwrap_or_else(|error| {
        let metadata = args.words.last().map(|chart| format!("{chart}/Chart.yaml"));
        let report = metadata.into_iter().fold(as_report(&error), Report::about_file);
        match stage {
            Stage::Flags => Diff::of_report(report),
            Stage::Old => Diff::old_side_failed(report),
            Stage::New => Diff::new_side_failed(report),
        }
    });
    let text = match args.output {
        Output::Text => diff.to_text(is_styled()),
        Output::Json => diff.to_json() + "\n",
        Output::Sarif => diff.report().to_sarif() + "\n",
        Output::Github => diff.to_github(),
        Output::Markdown => diff.to_markdown(),
    };
    finish(&text, diff.report().has_errors() || args.exit_code && !diff.changes().is_empty())
}

fn run_on_repository(
    revision: &str,
    args: &Args,
    global: &GlobalFlags,
) -> anyhow::Result<ExitCode> {
    let diff = compare_repository(revision, args, global)
        .unwrap_or_else(|error| RepositoryDiff::of_report(as_report(&error)));
    let text = match args.output {
        Output::Text => diff.to_text(is_styled()),
        Output::Json => diff.to_json() + "\n",
        Output::Sarif => diff.report().to_sarif() + "\n",
        Output::Github => diff.to_github(),
        Output::Markdown => diff.to_markdown(),
    };
    finish(&text, diff.report().has_errors() || args.exit_code && diff.has_changes())
}

fn is_styled() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

fn finish(text: &str, has_failed: bool) -> anyhow::Result<ExitCode> {
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn compare_repository(
    revision: &str,
    args: &Args,
    global: &GlobalFlags,
) -> anyhow::Result<RepositoryDiff> {
    let folder = match &args.words[..] {
        [] => Path::new(""),
        [word] if Path::new(word).is_dir() => Path::new(word),
        _ => bail!("with --base, give one folder that exists, or none for the working folder"),
    };
    let (remote, limits) = (&args.release.source.remote, &args.release.limits);
    remote.refuse_credentials()?;
    let mut comparison = Comparison::new(Base::find(openable(folder), revision)?);
    let settings = project::settings(folder, global)?;
    if let Some(name) = &args.repository.environment {
        settings.environment(name).map_err(anyhow::Error::msg)?;
    }
    comparison.environment.clone_from(&args.repository.environment);
    comparison.shard = args.repository.shard;
    let checker = args.checker.checker(remote, global)?;
    let mut repository = project::repository(&settings, checker, &args.release, global)?;
    repository.values = args.release.values(global)?;
    repository.jobs = args.repository.jobs;
    if args.repository.no_baseline {
        repository.ignore_baseline();
    }
    let _bar = project::show_progress(&mut repository);
    let inputs = |settings: &_| CommandInputs::new(remote, limits, global).of_repository(settings);
    // The change may have removed the last release.
    let project = Project::load(folder, &settings, &inputs(&settings));
    Ok(repository.diff(&project, &comparison, inputs)?)
}

fn compare(args: &Args, global: &GlobalFlags, stage: &mut Stage) -> anyhow::Result<Diff> {
    let (name, old, new) = match &args.words[..] {
        [old, new] => (None, old, new),
        [name, old, new] => (Some(name.as_str()), old, new),
        _ => bail!(
            "give two charts, OLD and NEW, and before them the release's name if you like; or give --base"
        ),
    };
    let checker = args
        .checker
        .checker(&args.release.source.remote, global)?
        .api_versions(args.release.api_versions());
    let flags = &args.release;

    *stage = Stage::Old;
    let old_values =
        args.old_values.given().map(|it| flags.read_values(&it, global)).transpose()?;
    let old_side = load_old(args, name, old, global)?;

    *stage = Stage::New;
    let chart = match &old_side {
        Old::Chart(chart)
            if old == new && args.old_version.is_none() && args.old_repo.is_none() =>
        {
            chart.clone()
        }
        _ => flags.source.load(new, &flags.limits.loader(), global)?,
    };
    let values = flags.values(global)?;

    *stage = Stage::Flags;
    let name = match &old_side {
        Old::Installed(installed) => name.or(installed.name()),
        Old::Chart(_) => name,
    };
    let release = flags.describe(&chart, name.unwrap_or(DEFAULT_NAME), values.clone(), global)?;
    let upgrade = match old_side {
        Old::Chart(chart) => {
            let old = with_chart(release.clone(), chart);
            Upgrade::new(old.values(old_values.unwrap_or(values)), release)
        }
        Old::Installed(installed) => {
            ensure!(
                old_values.is_none(),
                "--old-values and --old-set are for an OLD that is a chart: this one is rendered already"
            );
            let namespace = global.namespace().or(installed.namespace());
            let release = namespace.into_iter().fold(release, ReleaseBuilder::namespace);
            Upgrade::new(installed, release)
        }
    };
    Ok(checker.no_hooks(args.upgrade.no_hooks).upgrade(&args.upgrade.apply(upgrade)))
}

enum Old {
    Chart(Chart),
    Installed(Installed),
}

fn load_old(
    args: &Args,
    name: Option<&str>,
    old: &str,
    global: &GlobalFlags,
) -> anyhow::Result<Old> {
    const GZIP_START: [u8; 2] = [0x1f, 0x8b];
    let (source, loader) = (&args.release.source, args.release.limits.loader());
    let path = Path::new(old);
    let is_archive = path.extension().is_some_and(|it| it == "tgz" || it == "gz");
    // A pipe, as from `<(helm get manifest shop)`, is no regular file.
    if old == "-" || path.exists() && !path.is_dir() && !is_archive {
        let bytes = read_manifests(old)?;
        let label = if old == "-" { "<stdin>" } else { old };
        return Ok(match bytes.starts_with(&GZIP_START) {
            true => Old::Chart(loader.label(label).load_archive(bytes)?),
            false => Old::Installed(Installed::from_yaml(label, bytes, name)?),
        });
    }
    let (repository, version) = (args.old_repo.as_deref(), args.old_version.as_deref());
    source.load_from(old, repository, version, &loader, global).map(Old::Chart)
}

impl UpgradeFlags {
    /// Of several flags about values, the one that Helm obeys counts.
    fn apply(&self, upgrade: Upgrade) -> Upgrade {
        let reuse = match (self.reset_values, self.reuse_values, self.reset_then_reuse_values) {
            (true, _, _) => ValueReuse::Reset,
            (_, true, _) => ValueReuse::Reuse,
            (_, _, true) => ValueReuse::ResetThenReuse,
            _ => ValueReuse::IfNoneGiven,
        };
        let upgrade = upgrade
            .reuse(reuse)
            .force(self.force)
            .force_conflicts(self.force_conflicts)
            .take_ownership(self.take_ownership);
        match self.server_side.as_deref().and_then(|it| it.parse().ok()) {
            Some(server_side) => upgrade.server_side(server_side),
            None => upgrade,
        }
    }
}
