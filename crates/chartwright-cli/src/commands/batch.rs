//! `render batch`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::ensure;
use chartwright::Chart;
use chartwright_check::Adjustment;
use chartwright_check::batch::{
    Batch, ChartSource, Defaults, Entry, Failure, Fleet, Inputs, Outcome, Shard,
};
use chartwright_repo::ChartQuery;
use chartwright_yaml::terminal::escape_line;

use crate::chart_source::{RemoteFlags, files_read};
use crate::failure::{self, ignore_closed_pipe};
use crate::flags::{CheckerFlags, GlobalFlags, LimitFlags};
use crate::terminal::{safe_message, write_result};

#[derive(clap::Args)]
#[command(mut_group("CheckerFlags", |group| group.requires("check")), after_help = "\
The file, whose paths are relative to its own folder:
  defaults: {chart: charts/web, values: common.yaml}
  releases:
    - {name: shop, namespace: prod, values: [shop.yaml, {replicas: 3}], output: out/shop}
    - {name: db, chart: oci://example.com/charts/db, version: ^2, set: size=small, output: out/db.yaml}")]
pub struct Args {
    /// The list of releases; `-` is standard input
    file: String,
    /// Render only this part of the list; 0/N and N/N are the same part
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write releases that have no `output` to DIR/NAMESPACE/NAME, not to standard output
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    /// Check each release as `render check` does, and withhold those with errors
    #[arg(long)]
    check: bool,
    /// Leave values.schema.json unread
    #[arg(long)]
    skip_schema_validation: bool,
    /// How many releases to render at once [default: one for each core]
    #[arg(short, long, value_name = "NUMBER")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    checker: CheckerFlags,
    #[command(flatten)]
    remote: RemoteFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    ensure!(
        !args.remote.has_credentials(),
        "--username and --password name no host: store them with `render repo add` or `render registry login`"
    );
    let text = args.remote.read(&args.file, global)?;
    let mut defaults = Defaults::default();
    defaults.namespace = global.namespace().map(str::to_owned);
    defaults.output_folder = args.output_dir.clone();
    let mut fleet = Fleet::from_yaml(Path::new(&args.file), &text, &defaults)?;
    if let Some(shard) = args.shard {
        fleet = fleet.shard(shard);
    }
    let mut batch = Batch::default();
    batch.helm_version = global.helm_version();
    batch.checker = args.check.then(|| args.checker.checker(&args.remote, global)).transpose()?;
    let (from_flags, skip) =
        (args.remote.adjustment(&args.limits, global), args.skip_schema_validation);
    batch.adjustment =
        Adjustment::new(move |release| from_flags.apply(release).skip_schema_validation(skip));
    batch.limits = args.limits.limits();
    batch.jobs = args.jobs;
    batch.other_inputs = files_read();

    let mut failed = 0;
    let printed = batch.run(&fleet, &Sources { args: &args, global }, |entry, outcome| {
        failed += usize::from(outcome.is_failure());
        print_problems(&args.file, entry, &outcome);
        write_result(&outcome.result.unwrap_or_default())
    });
    let count = fleet.entries().len();
    ensure!(failed == 0, "{failed} of {count} releases failed");
    printed?;
    ignore_closed_pipe(writeln!(io::stderr(), "{count} release(s) rendered"))?;
    Ok(ExitCode::SUCCESS)
}

fn print_problems(file: &str, entry: &Entry, outcome: &Outcome) {
    let release = format!("release {entry} ({file}:{})", entry.line());
    let mut stderr = anstream::stderr();
    if let Some(report) = outcome.report.as_ref().filter(|report| !report.diagnostics().is_empty())
    {
        writeln!(stderr, "==> {}\n{}", escape_line(&release), report.to_text(true)).ok();
    }
    if let Err(error) = &outcome.result {
        let text = match error.downcast_ref::<chartwright::Error>() {
            Some(error) => failure::describe(error, [release].into_iter()),
            None => safe_message(&format!("error: {release}: {error}")),
        };
        writeln!(stderr, "{text}\n").ok();
    }
}

struct Sources<'a> {
    args: &'a Args,
    global: &'a GlobalFlags,
}

impl Inputs for Sources<'_> {
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        let query = ChartQuery::new(&source.reference)
            .version(source.version.as_deref().unwrap_or_default())
            .in_repository(source.repository.as_deref().unwrap_or_default());
        let Args { remote, limits, .. } = self.args;
        remote.load(&query, &source.path, &limits.loader(), self.global).map_err(to_failure)
    }

    fn download(&self, url: &str) -> Result<Vec<u8>, Failure> {
        self.args.remote.read(url, self.global).map_err(to_failure)
    }
}

fn to_failure(error: anyhow::Error) -> Failure {
    match error.downcast::<chartwright::Error>() {
        Ok(error) => Arc::new(error),
        Err(error) => Arc::new(io::Error::other(format!("{error:#}"))),
    }
}
