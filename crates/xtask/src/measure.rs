//! The two programs of a benchmark, and the cost of running one as a whole process.

use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// Which Helm to measure against, and which build of ours.
#[derive(clap::Args)]
pub struct Programs {
    /// The Helm program
    #[arg(long, env = "HELM", default_value = "helm")]
    pub helm: PathBuf,
    /// Our program [default: a fresh release build]
    #[arg(long)]
    render: Option<PathBuf>,
}

impl Programs {
    /// The path of our program, built first unless one was given.
    pub fn render(&self) -> Result<PathBuf> {
        if let Some(given) = &self.render {
            return Ok(given.clone());
        }
        let repository = crate::repository();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--package", "chartwright-cli"]).current_dir(&repository);
        ensure!(cargo.status()?.success(), "the release build failed");
        Ok(repository.join("target/release/render"))
    }

    /// The major version of Helm, for `--helm-version`.
    pub fn helm_major(&self) -> Result<&'static str> {
        let version =
            Command::new(&self.helm).args(["version", "--short"]).output().with_context(|| {
                format!("cannot run {}: name Helm with --helm", self.helm.display())
            })?;
        Ok(if version.stdout.starts_with(b"v3.") { "3" } else { "4" })
    }
}

/// What a process took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: Duration,
    pub peak_bytes: u64,
}

impl Cost {
    /// Runs a command that must succeed, with its output thrown away.
    pub fn of(command: &mut Command) -> Result<Self> {
        let (cost, status) = Self::with_status(command)?;
        ensure!(status.success(), "{command:?} failed");
        Ok(cost)
    }

    /// The same for a command that may find faults, and say so with the status 1.
    pub fn with_faults(command: &mut Command) -> Result<Self> {
        let (cost, status) = Self::with_status(command)?;
        ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} failed");
        Ok(cost)
    }

    fn with_status(command: &mut Command) -> Result<(Self, ExitStatus)> {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let ended = command.spawn().with_context(|| format!("cannot run {command:?}"))?.wait4()?;
        Ok((Self { wall: start.elapsed(), peak_bytes: ended.rusage.maxrss }, ended.status))
    }

    /// The median cost of each command over `runs` runs. They take turns, so that both meet the same noise.
    pub fn of_pair(commands: [&mut Command; 2], runs: usize) -> Result<[Self; 2]> {
        Self::of_pair_by(Self::of, commands, runs)
    }

    /// The same with another way to run them.
    pub fn of_pair_by(
        run: fn(&mut Command) -> Result<Self>,
        [first, second]: [&mut Command; 2],
        runs: usize,
    ) -> Result<[Self; 2]> {
        let rounds = (0..runs.max(1)).map(|_| Ok((run(first)?, run(second)?)));
        let (firsts, seconds): (Vec<_>, Vec<_>) = rounds.collect::<Result<_>>()?;
        Ok([Self::median(firsts), Self::median(seconds)])
    }

    fn median(mut costs: Vec<Self>) -> Self {
        let middle = costs.len() / 2;
        Self {
            wall: costs.select_nth_unstable_by_key(middle, |cost| cost.wall).1.wall,
            peak_bytes: costs
                .select_nth_unstable_by_key(middle, |cost| cost.peak_bytes)
                .1
                .peak_bytes,
        }
    }

    pub fn milliseconds(self) -> f64 {
        self.wall.as_secs_f64() * 1e3
    }

    pub fn megabytes(self) -> f64 {
        self.peak_bytes as f64 / 1e6
    }
}
