//! `render check`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::ensure;
use chartwright::{KubeVersion, ReleaseBuilder, Values};
use chartwright_check::{Checker, Exploration, Report};
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::{as_report, ignore_closed_pipe};
use crate::flags::{
    ChartArguments, CheckerFlags, GlobalFlags, InstallOnlyFlags, ReleaseFlags, read_manifest_files,
};

#[derive(clap::Args)]
#[command(
    next_help_heading = "Check",
    after_help = "\
Examples:
  render check shop ./chart -f prod.yaml --kube-version 1.32.0
  render check ./chart --cluster minikube
  render check ./chart --explore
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
    release: ReleaseFlags,
    #[command(flatten)]
    install_only: InstallOnlyFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Output {
    Text,
    Json,
    Sarif,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let report = check(&args, global).unwrap_or_else(|error| {
        let report = as_report(&error);
        let metadata = args.chart.words.last().map(|chart| format!("{chart}/Chart.yaml"));
        metadata.into_iter().chain(args.manifests.clone()).fold(report, Report::about_file)
    });
    let text = match args.output {
        Output::Text => report.to_text(AutoStream::choice(&io::stdout()) != ColorChoice::Never),
        Output::Json => report.to_json() + "\n",
        Output::Sarif => report.to_sarif() + "\n",
    };
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(ExitCode::from(u8::from(report.has_errors())))
}

fn check(args: &Args, global: &GlobalFlags) -> anyhow::Result<Report> {
    args.install_only.refuse_those_that_need_a_network()?;
    let mut checker = args
        .checker
        .checker(&args.release.source.remote, global)?
        .api_versions(args.release.api_versions())
        .no_hooks(args.no_hooks)
        .skip_tests(args.skip_tests);
    if args.manifests.is_empty() {
        refuse_second_chart(&args.chart.words)?;
        let release = args.release.prepare(&args.chart, global)?;
        return Ok(match args.explore {
            true => explore(&checker, &release, args),
            false => checker.release(&release),
        });
    }
    let version =
        args.release.kube_version()?.unwrap_or(KubeVersion::default_for(global.helm_version()));
    checker = checker.kube_version(version).helm_version(global.helm_version());
    if let Some(namespace) = global.namespace() {
        checker = checker.namespace(namespace);
    }
    let texts = args
        .manifests
        .iter()
        .map(|path| read_manifest_files(path))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(checker.manifests(texts.concat()))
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

/// The bar is drawn only if standard error is a terminal.
fn explore(checker: &Checker, release: &ReleaseBuilder, args: &Args) -> Report {
    let (budget, chart) =
        (args.explore_budget, args.chart.words.last().map_or(".", String::as_str));
    let style = ProgressStyle::with_template("exploring {bar:24} {pos} of {len} branches, {msg}");
    let bar =
        ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let shown = bar.clone();
    let settings = Exploration::new().budget(budget).progress(move |reach| {
        shown.set_length(reach.branches as u64);
        shown.set_position(reach.reached as u64);
        shown.set_message(format!("{} of {budget} of the budget", reach.spent));
    });
    let settings = test_values(Path::new(chart)).into_iter().fold(settings, Exploration::example);
    let report = checker.explore(release, &settings);
    bar.finish_and_clear();
    report
}

/// The values in a chart folder's `ci/`, which `.helmignore` often keeps out of the chart itself.
/// Links are not followed, and a file that is not values is left out.
fn test_values(chart: &Path) -> Vec<Values> {
    let folder = chart.join("ci");
    let entries = folder.read_dir().into_iter().filter(|_| !folder.is_symlink()).flatten();
    let files = entries.flatten().filter(|it| it.file_type().is_ok_and(|it| it.is_file()));
    let mut paths: Vec<_> = files.map(|it| it.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "yaml"));
    paths.sort();
    paths.iter().filter_map(|path| Values::from_file(path).ok()).collect()
}
