//! `render values`.

use std::process::ExitCode;

use crate::flags::{ChartArguments, GlobalFlags, ReleaseFlags};
use crate::terminal::print_result;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  render values ./chart -f dev.yaml --set image.tag=1.2.3 --origins")]
pub struct Args {
    #[command(flatten)]
    chart: ChartArguments,

    /// Say after each value which line of a file, or which flag, set it
    #[arg(long)]
    origins: bool,

    #[command(flatten)]
    release: ReleaseFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let settings = args.release.prepare(&args.chart, global)?;
    settings.chart().check_dependencies()?;
    let merged = settings.merged_values()?;
    let text = if args.origins { merged.to_yaml_with_origins() } else { merged.to_yaml() };
    print_result(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
