//! `render show`.

use std::process::ExitCode;

use anyhow::bail;
use chartwright_repo::Section;

use crate::chart_source::SourceFlags;
use crate::flags::{GlobalFlags, LimitFlags};
use crate::terminal::print_result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  render show values builtin:consul
  render show values oci://example.com/charts/web --jsonpath '{.image.tag}'")]
pub struct Args {
    /// What to print
    part: Part,
    /// A folder, a .tgz, builtin:NAME, REPO/NAME or a URL
    chart: String,
    /// Print only what this selects from the values, such as '{.image.tag}'
    #[arg(long, value_name = "TEMPLATE")]
    jsonpath: Option<String>,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Part {
    /// Chart.yaml
    Chart,
    /// values.yaml, with its comments
    Values,
    /// The README
    Readme,
    /// The files of crds/, those of subcharts too
    Crds,
    /// All of these
    All,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let section = match (args.part, args.jsonpath.filter(|template| !template.is_empty())) {
        (Part::Values, Some(template)) => Section::ValuesAt(template),
        (_, Some(_)) => bail!("--jsonpath goes with `show values` only"),
        (Part::Chart, None) => Section::Chart,
        (Part::Values, None) => Section::Values,
        (Part::Readme, None) => Section::Readme,
        (Part::Crds, None) => Section::Crds,
        (Part::All, None) => Section::All,
    };
    let chart = args.source.load(&args.chart, &args.limits.loader(), global)?;
    print_result(&section.of(&chart, global.helm_version())?)?;
    Ok(ExitCode::SUCCESS)
}
