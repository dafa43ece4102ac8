//! `cargo xtask explore`: how far `render check --explore` gets in each chart, and in what time.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wait4::Wait4;

use crate::charts::find_charts;
use crate::measure::Programs;

#[derive(clap::Args)]
pub struct Args {
    /// A chart, or a folder with charts anywhere below it
    folder: PathBuf,
    /// Take only every so many charts
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
    /// The version of Kubernetes to render for
    #[arg(long, default_value = "1.34.0")]
    kube_version: String,
    /// Write each chart's path and report to this file, as a line of JSON
    #[arg(long, value_name = "FILE")]
    reports: Option<PathBuf>,
    #[command(flatten)]
    programs: Programs,
}

pub fn run(args: &Args) -> Result<()> {
    let render = args.programs.render()?;
    let mut reports = args.reports.as_ref().map(File::create).transpose()?;
    let (mut shares, mut times, mut all_faults) = (Vec::new(), Vec::new(), 0);
    println!("{:64} {:>8} {:>7} {:>6} {:>6}", "chart", "branches", "reached", "CPU s", "faults");
    for chart in find_charts(&args.folder)?.into_iter().step_by(args.every.into()) {
        let (report, seconds) = explore(&render, &chart, &args.kube_version)?;
        let count = |key: &str| report["coverage"][key].as_f64().unwrap_or_default();
        let is_new = |it: &&Value| it["reproduce"].as_array().is_some_and(|it| !it.is_empty());
        let faults = report["diagnostics"].as_array().into_iter().flatten().filter(is_new).count();
        let branches = count("branches");
        let share = (branches > 0.0).then(|| 100.0 * count("reached") / branches);
        let shown = share.map_or("-".to_owned(), |share| format!("{share:.1}%"));
        println!("{:64} {branches:8} {shown:>7} {seconds:6.2} {faults:6}", chart.display());
        shares.extend(share);
        times.push(seconds);
        all_faults += faults;
        if let Some(file) = &mut reports {
            writeln!(file, "{}", json!({"chart": chart, "report": report}))?;
        }
    }
    ensure!(!shares.is_empty(), "no chart under {} has a branch", args.folder.display());
    shares.sort_by(f64::total_cmp);
    times.sort_by(f64::total_cmp);
    println!(
        "{} charts, {} with branches: median {:.1}% reached; CPU median {:.2} s, worst {:.2} s; \
         {all_faults} faults",
        times.len(),
        shares.len(),
        shares[(shares.len() - 1) / 2],
        times[times.len() / 2],
        times[times.len() - 1],
    );
    Ok(())
}

/// The report, and the seconds of CPU that it took.
fn explore(render: &Path, chart: &Path, kube_version: &str) -> Result<(Value, f64)> {
    let mut command = Command::new(render);
    command.args(["check", "r"]).arg(chart).args(["--explore", "--output", "json"]);
    command.args(["--kube-version", kube_version]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let mut output = Vec::new();
    child.stdout.take().context("no output")?.read_to_end(&mut output)?;
    let used = child.wait4()?.rusage;
    let report = serde_json::from_slice(&output).with_context(|| format!("{command:?} failed"))?;
    Ok((report, (used.utime + used.stime).as_secs_f64()))
}
