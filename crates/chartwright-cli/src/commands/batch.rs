//! `render batch`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use chartwright_check::Adjustment;
use chartwright_check::batch::{Batch, Defaults, Entry, Fleet, Outcome, Shard};
use chartwright_check::repository::Repository;
use chartwright_project::{Found, Gap};
use chartwright_yaml::terminal::escape_line;

use crate::chart_source::{RemoteFlags, files_read};
use crate::failure::{self, ignore_closed_pipe};
use crate::flags::{CheckerFlags, GlobalFlags, LimitFlags};
use crate::inputs::CommandInputs;
use crate::project;
use crate::terminal::{safe_message, write_result};

#[derive(clap::Args)]
#[command(mut_group("CheckerFlags", |group| group.requires("check")), after_help = "\
The file, whose paths are relative to its own folder:
  defaults: {chart: charts/web, values: common.yaml}
  releases:
    - {name: shop, namespace: prod, values: [shop.yaml, {replicas: 3}], output: out/shop}
    - {name: db, chart: oci://example.com/charts/db, version: ^2, set: size=small, output: out/db.yaml}")]
pub struct Args {
    /// The list of releases, or a folder to find releases in; `-` is standard input
    #[arg(value_name = "FILE|DIR")]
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
    args.remote.refuse_credentials()?;
    let mut defaults = Defaults::default();
    defaults.namespace = global.namespace().map(str::to_owned);
    defaults.output_folder = args.output_dir.clone();
    let (path, mut problems) = (Path::new(&args.file), 0);
    let mut sources = CommandInputs::new(&args.remote, &args.limits, global).for_printing();
    let mut batch = Batch::default();
    let checker = || args.check.then(|| args.checker.checker(&args.remote, global)).transpose();
    let mut fleet = if path.is_dir() {
        let settings = project::settings(path, global)?;
        batch.repository = checker()?.map(|it| Repository::new(&settings, it)).transpose()?;
        sources = sources.of_repository(&settings);
        let project = project::load(path, &settings, &sources)?;
        problems = print_unread(&project.found);
        Fleet::of_project(&project, &settings, &defaults)?
    } else {
        batch.checker = checker()?;
        Fleet::from_yaml(path, args.remote.read(&args.file, global)?, &defaults)?
    };
    if let Some(shard) = args.shard {
        fleet = fleet.shard(shard);
    }
    batch.helm_version = global.helm_version();
    let (from_flags, skip) =
        (args.remote.adjustment(&args.limits, global), args.skip_schema_validation);
    batch.adjustment =
        Adjustment::new(move |release| from_flags.apply(release).skip_schema_validation(skip));
    batch.limits = args.limits.limits();
    batch.jobs = args.jobs;
    batch.other_inputs = files_read();

    let mut failed = 0;
    let printed = batch.run(&fleet, &sources, |entry, outcome| {
        failed += usize::from(outcome.is_failure());
        print_problems(&args.file, entry, &outcome);
        write_result(&outcome.result.unwrap_or_default())
    });
    let count = fleet.entries().len();
    ensure!(failed == 0, "{failed} of {count} releases failed");
    ensure!(problems == 0, "some releases could not be read");
    printed?;
    ignore_closed_pipe(writeln!(io::stderr(), "{count} release(s) rendered"))?;
    Ok(ExitCode::SUCCESS)
}

/// Prints what could not be read, and counts the errors among it.
fn print_unread(found: &Found) -> usize {
    let mut stderr = anstream::stderr();
    for problem in &found.problems {
        writeln!(stderr, "{}\n", safe_message(&format!("error: {problem}"))).ok();
    }
    print_gaps(&found.gaps, "");
    found.problems.len()
}

fn print_gaps(gaps: &[Gap], subject: &str) {
    for Gap { place, message, .. } in gaps {
        let place = place.as_ref().map(|it| format!("{it}: ")).unwrap_or_default();
        writeln!(
            anstream::stderr(),
            "{}",
            safe_message(&format!("note: {subject}{place}{message}"))
        )
        .ok();
    }
}

fn print_problems(file: &str, entry: &Entry, outcome: &Outcome) {
    let release = match &entry.spec().declared_at {
        Some(place) => format!("release {entry} ({place})"),
        None => format!("release {entry} ({file})"),
    };
    print_gaps(&entry.spec().gaps, &format!("release {entry}: "));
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
