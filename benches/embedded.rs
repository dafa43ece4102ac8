//! A loaded chart rendered in-process: beside a Helm process, on two threads, and for a long time.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use chartwright::{Chart, ReleaseBuilder};
use clap::Parser;

/// The contestants take turns this often, so that all meet the same noise.
const ROUNDS: usize = 11;
const RENDERS_PER_ROUND: u32 = 300;

/// Times a loaded chart's renders beside `helm template`.
#[derive(Parser)]
struct Args {
    /// The chart, by an absolute path
    #[arg(long, default_value = "../charts/consul")]
    chart: PathBuf,
    /// The Helm program
    #[arg(long, env = "HELM", default_value = "helm")]
    helm: PathBuf,
    /// Over how many renders to watch the memory
    #[arg(long, default_value_t = 100_000)]
    renders: u32,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let release = Chart::load(&args.chart)?.release("r");
    release.render()?;
    compare_times(&args, &release)?;
    for share in [args.renders / 100, args.renders - args.renders / 100] {
        time_per_render(&release, 2, share.div_ceil(2));
        println!("peak memory after {share:>6} more renders: {}", peak_memory());
    }
    Ok(())
}

fn compare_times(args: &Args, release: &ReleaseBuilder) -> Result<()> {
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        times[0].push(time_helm(args)?);
        times[1].push(time_per_render(release, 1, RENDERS_PER_ROUND));
        times[2].push(time_per_render(release, 2, RENDERS_PER_ROUND));
    }
    let [helm, one, two] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    println!("Helm's process {helm:9.2?}");
    println!("one thread     {one:9.2?}  {:.0} times Helm", helm.div_duration_f64(one));
    println!("two threads    {two:9.2?}  {:.2} times one", one.div_duration_f64(two));
    Ok(())
}

fn time_helm(args: &Args) -> Result<Duration> {
    let mut helm = Command::new(&args.helm);
    helm.args(["template", "r"]).arg(&args.chart).stdout(Stdio::null());
    let start = Instant::now();
    let status = helm.status().context("cannot run Helm: name it with --helm")?;
    ensure!(status.success(), "Helm refuses the chart");
    Ok(start.elapsed())
}

/// Each of the threads renders `count` times, as far as the bytes that Helm prints.
fn time_per_render(release: &ReleaseBuilder, threads: u32, count: u32) -> Duration {
    let render = |_| divan::black_box_drop(release.render().unwrap().output().to_bytes());
    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| (0..count).for_each(render));
        }
    });
    start.elapsed() / (threads * count).max(1)
}

fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("known on Linux only").trim().to_owned()
}
