//! The time of a chart's whole test suite, counted in runs of `helm template` on that chart.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::measure::{Cost, Programs};

#[derive(clap::Args)]
pub struct Args {
    /// A chart whose suites pass. Work on a copy if they write snapshots
    chart: PathBuf,
    /// The suites, as for `render test`
    #[arg(short, long, default_value = "tests/*_test.yaml")]
    file: String,
    /// How often to run each program
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// Fail if the suites take this many runs of Helm, or more
    #[arg(long, default_value_t = 20.0)]
    most: f64,
    #[command(flatten)]
    programs: Programs,
}

pub fn run(args: &Args) -> Result<()> {
    let mut test = Command::new(args.programs.render()?);
    test.args(["test", "--file", &args.file]).arg(&args.chart);
    let mut template = Command::new(&args.programs.helm);
    template.args(["template", "r"]).arg(&args.chart);

    let report = String::from_utf8(test.output()?.stdout)?;
    let totals = report.lines().find(|line| line.starts_with("Tests:"));
    println!("{}", totals.context("`render test` printed no totals")?);

    let [ours, helms] = Cost::of_pair([&mut test, &mut template], args.runs)?;
    for (name, cost) in [("render test", ours), ("helm template", helms)] {
        println!("{name:14}{:8.1} ms{:7.1} MB", cost.milliseconds(), cost.megabytes());
    }
    let ratio = ours.milliseconds() / helms.milliseconds();
    println!("The suites take as long as {ratio:.1} runs of `helm template`.");
    ensure!(ratio < args.most, "that is not less than {}", args.most);
    Ok(())
}
