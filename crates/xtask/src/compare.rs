//! `cargo xtask compare`: our output, time and memory beside Helm's, on any folder of charts.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::charts::find_charts;
use crate::measure::{Cost, Programs};

/// How often Helm is asked again, to learn which lines it changes from run to run.
const HELM_RERUNS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// A chart, or a folder with charts anywhere below it
    folder: PathBuf,
    /// How many timed runs to take the median of
    #[arg(long, default_value_t = 5)]
    runs: usize,
    #[command(flatten)]
    programs: Programs,
}

enum Agreement {
    Same,
    /// Apart from lines on which Helm disagrees with itself, such as random passwords.
    SameButRandom,
    BothRefuse,
    Different,
}

pub fn run(args: &Args) -> Result<()> {
    let (render, major) = (args.programs.render()?, args.programs.helm_major()?);
    let charts = find_charts(&args.folder)?;
    ensure!(!charts.is_empty(), "there is no Chart.yaml under {}", args.folder.display());

    let (mut ratios, mut different) = (Vec::new(), 0);
    println!(
        "{:50} {:>8} {:>8} {:>7} {:>8} {:>8}  output",
        "chart", "Helm ms", "our ms", "ratio", "Helm MB", "our MB"
    );
    for chart in &charts {
        let name = chart
            .strip_prefix(&args.folder)
            .ok()
            .filter(|name| name != &Path::new(""))
            .unwrap_or(chart)
            .display();
        let (mut helm, mut ours) = (template(&args.programs.helm, chart), template(&render, chart));
        ours.args(["--helm-version", major]);
        let verdict = match agreement(&mut helm, &mut ours)? {
            Agreement::Same => "same",
            Agreement::SameButRandom => "same but for random lines",
            Agreement::BothRefuse => {
                println!("{name:94}  both refuse");
                continue;
            }
            Agreement::Different => {
                println!("{name:94}  DIFFERENT");
                different += 1;
                continue;
            }
        };
        let [helm, ours] = Cost::of_pair([&mut helm, &mut ours], args.runs)?;
        let ratio = helm.milliseconds() / ours.milliseconds();
        ratios.push(ratio);
        println!(
            "{name:50} {:8.1} {:8.1} {ratio:6.1}x {:8.1} {:8.1}  {verdict}",
            helm.milliseconds(),
            ours.milliseconds(),
            helm.megabytes(),
            ours.megabytes(),
        );
    }
    if let Some(worst) = ratios.iter().copied().reduce(f64::min) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!(
            "{} charts timed: {mean:.1}x Helm (geometric mean), the worst {worst:.1}x",
            ratios.len()
        );
    }
    ensure!(different == 0, "{different} of {} charts render differently", charts.len());
    Ok(())
}

fn template(program: &Path, chart: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(["template", "r"]).arg(chart).args(["--kube-version", "1.34.0"]);
    command
}

/// The lines of the output, or `None` if the program refuses. A key or certificate counts as one line.
fn lines_of(command: &mut Command) -> Result<Option<Vec<Vec<u8>>>> {
    let output = command.output()?;
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for line in output.stdout.split_inclusive(|&byte| byte == b'\n') {
        let has =
            |text: &[u8], marker: &[u8]| text.windows(marker.len()).any(|window| window == marker);
        match lines.last_mut() {
            Some(last) if has(last, b"-----BEGIN ") && !has(last, b"-----END ") => {
                last.extend(line)
            }
            _ => lines.push(line.to_vec()),
        }
    }
    Ok(output.status.success().then_some(lines))
}

fn agreement(helm: &mut Command, ours: &mut Command) -> Result<Agreement> {
    let (expected, actual) = match (lines_of(helm)?, lines_of(ours)?) {
        (None, None) => return Ok(Agreement::BothRefuse),
        (Some(expected), Some(actual)) if expected == actual => return Ok(Agreement::Same),
        (Some(expected), Some(actual)) if expected.len() == actual.len() => (expected, actual),
        _ => return Ok(Agreement::Different),
    };
    let mut unexplained: Vec<_> =
        (0..actual.len()).filter(|&line| actual[line] != expected[line]).collect();
    for _ in 0..HELM_RERUNS {
        let again = lines_of(helm)?.filter(|again| again.len() == expected.len());
        unexplained
            .retain(|&line| again.as_ref().is_none_or(|again| again[line] == expected[line]));
        if unexplained.is_empty() {
            return Ok(Agreement::SameButRandom);
        }
    }
    Ok(Agreement::Different)
}
