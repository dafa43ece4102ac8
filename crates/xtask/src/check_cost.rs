//! `cargo xtask check-cost`: what `render check` costs beside `render template`, on charts that pass it.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::charts::find_charts;
use crate::measure::{Cost, Programs};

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

pub fn run(args: &Args) -> Result<()> {
    let render = args.programs.render()?;
    let mut ratios = Vec::new();
    println!("{:60} {:>11} {:>8} {:>6}", "chart", "template ms", "check ms", "ratio");
    for chart in find_charts(&args.folder)? {
        let [mut template, mut check] = ["template", "check"].map(|name| {
            let mut command = Command::new(&render);
            command.args([name, "r"]).arg(&chart);
            command
        });
        if !check.output()?.status.success() {
            continue;
        }
        let [plain, checked] =
            Cost::of_pair([&mut template, &mut check], args.runs)?.map(Cost::milliseconds);
        println!("{:60} {plain:11.1} {checked:8.1} {:6.2}", chart.display(), checked / plain);
        ratios.push(checked / plain);
    }
    ensure!(!ratios.is_empty(), "no chart under {} passes the check", args.folder.display());
    ratios.sort_by(f64::total_cmp);
    let (count, above) = (ratios.len(), ratios.iter().filter(|ratio| **ratio > 3.0).count());
    println!(
        "{count} charts: median {:.2}, worst {:.2}, {above} above 3",
        ratios[count / 2],
        ratios[count - 1]
    );
    Ok(())
}
