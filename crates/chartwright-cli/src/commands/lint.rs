//! `render lint`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use chartwright::internal::ChartFolder;
use chartwright_check::lint::{Level, Linter, Outcome};
use chartwright_repo::{ChartQuery, redact};
use chartwright_yaml::terminal::escape_line;

use crate::chart_source::RemoteFlags;
use crate::failure::ignore_closed_pipe;
use crate::flags::{GlobalFlags, LimitFlags, ValuesFlags, kube_version};

#[derive(clap::Args)]
#[command(after_help = "\
The rules are about a chart's form. `render check` tells what the cluster will make of it.")]
pub struct Args {
    /// The charts: folders, archives, builtin:NAME or URLs
    #[arg(default_value = ".", value_name = "CHART")]
    charts: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print only warnings and errors
    #[arg(long)]
    quiet: bool,
    /// Also examine each chart in charts/
    #[arg(long)]
    with_subcharts: bool,
    /// The version of Kubernetes for capabilities and deprecations
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<String>,
    /// Do not hold the values against values.schema.json
    #[arg(long)]
    skip_schema_validation: bool,
    #[command(flatten)]
    values: ValuesFlags,
    #[command(flatten)]
    remote: RemoteFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let linter = linter(&args, global)?;
    for chart in &args.charts {
        args.remote.fetch_missing_dependencies(chart, &linter.loader, global)?;
    }
    let mut charts = Vec::from_iter(args.charts.iter().map(|it| (it.clone(), linter.clone())));
    for parent in args.charts.iter().filter(|chart| args.with_subcharts && chart.is_dir()) {
        let mut inner = linter.clone();
        inner.loader = ChartFolder::new(&linter.loader, parent)?.subchart_loader();
        charts.extend(linter.subcharts(parent).into_iter().map(|chart| (chart, inner.clone())));
    }
    let (mut text, mut failed) = (String::new(), 0);
    for (chart, linter) in &charts {
        let outcome = lint(chart, linter, &args, global)?;
        failed += usize::from(!outcome.passes(args.strict));
        text += &describe(chart, &outcome, args.quiet);
    }
    let summary = format!("{} chart(s) linted, {failed} chart(s) failed", charts.len());
    if failed == 0 && !text.is_empty() {
        text += &format!("{summary}\n");
    }
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    ensure!(failed == 0, summary);
    Ok(ExitCode::SUCCESS)
}

fn lint(
    chart: &Path,
    linter: &Linter,
    args: &Args,
    global: &GlobalFlags,
) -> anyhow::Result<Outcome> {
    let is_elsewhere = |text: &&str| text.starts_with("builtin:") || text.contains("://");
    let Some(reference) = chart.to_str().filter(is_elsewhere) else {
        return Ok(linter.lint(chart));
    };
    let query = ChartQuery::new(reference);
    Ok(linter.lint_chart(&args.remote.load(&query, chart, &linter.loader, global)?))
}

fn linter(args: &Args, global: &GlobalFlags) -> anyhow::Result<Linter> {
    let mut linter = Linter::default();
    linter.helm_version = global.helm_version();
    let read = |file: &str| args.remote.read(file, global);
    linter.values = args.values.read(linter.helm_version, args.limits.limits(), read)?;
    linter.kube_version = kube_version(args.kube_version.as_deref())?;
    linter.skip_schema_validation = args.skip_schema_validation;
    linter.loader = args.limits.loader();
    linter.adjustment = args.remote.adjustment(&args.limits, global);
    Ok(linter)
}

fn describe(chart: &Path, outcome: &Outcome, quiet: bool) -> String {
    let shown = outcome.messages.iter().filter(|message| !quiet || message.level > Level::Info);
    let lines: String = shown.map(|message| format!("{message}\n")).collect();
    if quiet && lines.is_empty() {
        return lines;
    }
    format!("==> Linting {}\n{lines}\n", escape_line(&redact(&chart.to_string_lossy())))
}
