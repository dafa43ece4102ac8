//! `cargo xtask repository`: `render check` on a whole repository, beside Helm and beside a
//! repository that is ten times as large.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::measure::{Cost, Programs};

const GROWTH: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of charts that have their dependencies, or one chart
    folder: PathBuf,
    /// Grow by this many releases of the one chart, and not by copies of the folder
    #[arg(long)]
    releases: Option<usize>,
    /// How many runs each figure is the median of
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Do not time Helm
    #[arg(long)]
    no_helm: bool,
    #[command(flatten)]
    programs: Programs,
}

#[derive(Deserialize)]
struct Report {
    releases: Vec<Release>,
}

#[derive(Deserialize)]
struct Release {
    name: String,
    chart: String,
    values: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let render = args.programs.render()?.canonicalize()?;
    let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
    fill(small.path(), 1, args)?;
    fill(large.path(), GROWTH, args)?;
    let mut checks = [&small, &large].map(|root| {
        let mut check = Command::new(&render);
        check.args(["check", "--offline", "--output", "json"]).current_dir(root);
        check
    });
    let (few, many) = (releases(&mut checks[0])?, releases(&mut checks[1])?.len());
    let costs = Cost::of_pair_by(Cost::with_faults, checks.each_mut(), args.runs)?;
    for (count, cost) in [few.len(), many].into_iter().zip(costs) {
        println!("{count:>6} releases: {:7.0} ms {:6.1} MB", cost.milliseconds(), cost.megabytes());
    }
    let time = costs[1].wall.div_duration_f64(costs[0].wall);
    let memory = costs[1].megabytes() / costs[0].megabytes();
    println!("growth: {time:.1} times the time, {memory:.2} times the memory");
    if !args.no_helm {
        args.programs.helm_major()?;
        let helm = helm_time(&args.programs.helm, small.path(), &few)?;
        let ratio = helm.div_duration_f64(costs[0].wall);
        println!("Helm renders the first {} in {helm:.1?}: ratio {ratio:.1}", few.len());
    }
    Ok(())
}

/// Makes a repository of `size` times the smallest.
fn fill(root: &Path, size: usize, args: &Args) -> Result<()> {
    let Some(count) = args.releases else {
        return (0..size).try_for_each(|it| copy(&args.folder, &root.join(format!("team-{it}"))));
    };
    copy(&args.folder, &root.join("chart"))?;
    fs::create_dir(root.join("values"))?;
    let mut settings = "releases:\n".to_owned();
    for number in 0..count * size {
        let values = format!("values/{number}.yaml");
        fs::write(root.join(&values), format!("nameOverride: app-{number}\n"))?;
        settings += &format!("  - {{name: tenant-{number}, chart: chart, values: {values}}}\n");
    }
    Ok(fs::write(root.join("chartwright.yaml"), settings)?)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(target)?,
            false => fs::copy(entry.path(), target).map(drop)?,
        }
    }
    Ok(())
}

fn releases(check: &mut Command) -> Result<Vec<Release>> {
    let output = check.output().with_context(|| format!("cannot run {check:?}"))?.stdout;
    let report = serde_json::from_slice::<Report>(&output);
    let releases = report.with_context(|| String::from_utf8_lossy(&output).into_owned())?.releases;
    ensure!(!releases.is_empty(), "the folder has no release");
    Ok(releases)
}

/// `helm template` for each release, with a process on every core.
fn helm_time(helm: &Path, root: &Path, releases: &[Release]) -> Result<Duration> {
    let (waiting, start) = (Mutex::new(releases.iter()), Instant::now());
    let next = || waiting.lock().ok()?.next();
    let work = || {
        std::iter::from_fn(next).try_for_each(|release| {
            let mut template = Command::new(helm);
            template.args(["template", &release.name]).arg(root.join(&release.chart));
            for path in &release.values {
                template.arg("--values").arg(root.join(path));
            }
            Cost::with_faults(&mut template).map(drop)
        })
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
        workers.into_iter().try_for_each(|it| it.join().ok().context("a thread has failed")?)
    })?;
    Ok(start.elapsed())
}
