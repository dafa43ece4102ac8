//! `render check`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anstream::{AutoStream, ColorChoice};
use anyhow::ensure;
use chartwright_check::repository::Repository;
use chartwright_check::{Exploration, Report};
use chartwright_project::{ChartSource, Environment, ReleaseSpec};

use crate::failure::ignore_closed_pipe;
use crate::fixing::{Fixing, is_fixable, report_of_failure};
use crate::flags::{
    ChartArguments, CheckerFlags, DEFAULT_NAME, FixFlags, GateFlags, GlobalFlags, InstallOnlyFlags,
    ReleaseFlags, read_manifest_files,
};
use crate::inputs::CommandInputs;
use crate::progress::Progress;
use crate::project;

#[derive(clap::Args)]
#[command(
    next_help_heading = "Check",
    after_help = "\
With no chart, or with a folder of charts, every release that is found there is checked.
The settings are in chartwright.yaml, in or above the working folder.

Examples:
  render check
  render check --changed-since origin/main --output github
  render check shop ./chart -f prod.yaml --kube-version 1.32.0
  render check ./chart --cluster minikube
  render check ./chart --explore
  render check ./chart --fix
  kustomize build overlay | render check --manifests -"
)]
pub struct Args {
    #[command(flatten)]
    chart: ChartArguments,

    /// Check this YAML or JSON file, or those of a folder, in place of a chart; `-` is standard input
    #[arg(long, value_name = "PATH", conflicts_with = "words")]
    manifests: Vec<String>,

    #[command(flatten)]
    checker: CheckerFlags,

    /// Check only for this environment of chartwright.yaml
    #[arg(short, long, value_name = "NAME")]
    environment: Option<String>,

    /// How many releases to check at once [default: one for each core]
    #[arg(short, long, value_name = "NUMBER")]
    jobs: Option<NonZeroUsize>,

    /// Also find values that reach the other branches of the templates, and check each result
    #[arg(long, conflicts_with = "manifests")]
    explore: bool,

    /// How much work --explore may do, in millions of steps
    #[arg(
        long,
        value_name = "NUMBER",
        requires = "explore",
        default_value_t = Exploration::DEFAULT_BUDGET,
        value_parser = clap::value_parser!(u32).range(1..)
    )]
    explore_budget: u32,

    /// The form of the report
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Output::Text)]
    output: Output,

    /// Leave out hooks
    #[arg(long)]
    no_hooks: bool,

    /// Leave out the hooks of `helm test`
    #[arg(long)]
    skip_tests: bool,

    // The files of crds/ are always checked.
    #[arg(long, hide = true)]
    include_crds: bool,

    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    fix: FixFlags,
    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    install_only: InstallOnlyFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Output {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let checked = check(&args, global);
    if args.fix.diff {
        return Ok(ExitCode::from(u8::from(checked?.has_errors())));
    }
    let report = checked.unwrap_or_else(|error| {
        let report = report_of_failure(&error);
        let metadata = args.chart.words.last().map(|chart| format!("{chart}/Chart.yaml"));
        metadata.into_iter().chain(args.manifests.clone()).fold(report, Report::about_file)
    });
    let text = match args.output {
        Output::Text => report.to_text(AutoStream::choice(&io::stdout()) != ColorChoice::Never),
        Output::Json => report.to_json() + "\n",
        Output::Sarif => report.to_sarif() + "\n",
        Output::Github => report.to_github(),
        Output::Markdown => report.to_markdown(),
    };
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(ExitCode::from(u8::from(report.has_errors())))
}

fn check(args: &Args, global: &GlobalFlags) -> anyhow::Result<Report> {
    args.install_only.refuse_those_that_need_a_network()?;
    let folder = match &args.chart.words[..] {
        [] if args.manifests.is_empty() => Some(Path::new("")),
        [word] if args.gate.need_a_folder() && Path::new(word).is_dir() => Some(Path::new(word)),
        [word] if args.release.source.is_folder_of_charts(word) => Some(Path::new(word)),
        _ => None,
    };
    ensure!(
        folder.is_some() || !args.gate.need_a_folder(),
        "--changed-since, --shard and --write-baseline take one folder or none, and no release's name"
    );
    let settings = project::settings(folder.unwrap_or(Path::new("")), global)?;
    let environment = args.environment.as_deref().map(|name| settings.environment(name));
    let environment = environment.transpose().map_err(anyhow::Error::msg)?;
    let checker = args.checker.checker(&args.release.source.remote, global)?;
    let checker = checker.no_hooks(args.no_hooks).skip_tests(args.skip_tests);
    let mut repository = project::repository(&settings, checker, &args.release, global)?;
    match args.release.values(global) {
        Ok(values) => repository.values = values,
        // Each trial reads them again.
        Err(error) if args.fix.is_asked_for() && is_fixable(&error) => {}
        Err(error) => return Err(error),
    }
    repository.jobs = args.jobs;
    if args.gate.no_baseline {
        repository.ignore_baseline();
    }
    repository.exploration = args.explore.then(|| Exploration::new().budget(args.explore_budget));
    match folder {
        Some(folder) => check_folder(folder, repository, args, global),
        None if args.manifests.is_empty() => check_chart(repository, environment, args, global),
        None => {
            let texts = args.manifests.iter().map(|path| read_manifest_files(path));
            let texts = texts.collect::<anyhow::Result<Vec<_>>>()?.concat();
            match Fixing::new(&args.fix, &args.release, global) {
                Some(it) => {
                    it.finish(&it.manifests(&repository, environment, &args.manifests, texts))
                }
                None => Ok(repository.check_manifests(&texts, environment)),
            }
        }
    }
}

fn check_folder(
    folder: &Path,
    mut repository: Repository,
    args: &Args,
    global: &GlobalFlags,
) -> anyhow::Result<Report> {
    let (remote, limits) = (&args.release.source.remote, &args.release.limits);
    remote.refuse_credentials()?;
    let bar = project::show_progress(&mut repository);
    let settings = repository.settings();
    let sources = CommandInputs::new(remote, limits, global).of_repository(settings);
    let project = project::load(folder, settings, &sources)?;
    let selection = match &args.environment {
        Some(name) => project.environment(name, settings),
        None => project.everything(),
    };
    let given = args.release.values_files().chain(args.checker.paths());
    let selection = args.gate.narrow(selection, &project, &repository, given)?;
    let Some(fixing) = Fixing::new(&args.fix, &args.release, global) else {
        return args.gate.check(&repository, &project, &selection, &sources);
    };
    let fixes = fixing.repository(&repository, &project, &selection, &sources);
    drop(bar);
    fixing.finish(&fixes)
}

fn check_chart(
    mut repository: Repository,
    environment: Option<&Environment>,
    args: &Args,
    global: &GlobalFlags,
) -> anyhow::Result<Report> {
    refuse_second_chart(&args.chart.words)?;
    let (source, limits) = (&args.release.source, &args.release.limits);
    let (name, reference) = args.release.name_and_chart(&args.chart)?;
    let chart = source.load(reference, &limits.loader(), global)?;
    let mut spec = ReleaseSpec::new(name, ChartSource::folder(reference));
    spec.namespace = global.namespace().map(str::to_owned);
    if let Some(environment) = environment {
        if spec.name == DEFAULT_NAME {
            spec.name = chart.name().to_owned();
        }
        spec = environment.release(&spec, repository.settings())?;
    }
    let bar = show_exploration(&mut repository, args.explore_budget);
    let inputs = CommandInputs::new(&source.remote, limits, global);
    let Some(fixing) = Fixing::new(&args.fix, &args.release, global) else {
        return Ok(repository.check_one(&spec, &chart, &inputs));
    };
    let fixes = fixing.release(&repository, &spec, chart, inputs)?;
    drop(bar);
    fixing.finish(&fixes)
}

/// `check api web` would check `web` as a release named `api`, and seem to have passed both.
fn refuse_second_chart(words: &[String]) -> anyhow::Result<()> {
    let [name, chart] = words else { return Ok(()) };
    let is_chart = Path::new(name).join("Chart.yaml").is_file();
    // A release is often named after its chart.
    let is_another = Path::new(chart).canonicalize().is_ok_and(|path| !path.ends_with(name));
    ensure!(
        !(is_chart && is_another),
        "`{name}` is a chart, but stands in the place of the release's name: check one chart at a \
         time, or name the release with --name-template"
    );
    Ok(())
}

/// Shows the branches that are reached, until the result is dropped.
fn show_exploration(repository: &mut Repository, budget: u32) -> Option<Arc<Progress>> {
    let exploration = repository.exploration.take()?;
    let progress = Arc::new(Progress::new("branches"));
    let shown = Arc::downgrade(&progress);
    repository.exploration = Some(exploration.progress(move |reach| {
        if let Some(shown) = shown.upgrade() {
            shown.show(reach.reached, reach.branches);
            shown.remark(&format!("{} of {budget} of the budget", reach.spent));
        }
    }));
    Some(progress)
}
