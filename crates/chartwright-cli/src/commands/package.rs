//! `render package`.

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::process::ExitCode;

use chartwright_repo::Refresh;

use crate::flags::{GlobalFlags, LimitFlags};
use crate::network::AccessFlags;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  render package ./chart --version 1.2.3 -d dist

The same files give the same bytes, whatever their times, owner or folder.")]
pub struct Args {
    /// The folders of the charts
    #[arg(value_name = "CHART", required = true)]
    charts: Vec<PathBuf>,

    /// The folder to write NAME-VERSION.tgz to
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    destination: PathBuf,

    /// Replace the chart's version
    #[arg(long)]
    version: Option<String>,

    /// Replace the chart's appVersion
    #[arg(long, value_name = "VERSION")]
    app_version: Option<String>,

    /// Run `dependency update` first
    #[arg(short = 'u', long)]
    dependency_update: bool,

    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    for folder in &args.charts {
        if args.dependency_update {
            let (client, access) = (args.access.client(global), args.access.access()?);
            client.update_dependencies(folder, &access, Refresh::Always)?;
        }
        let mut package = args.limits.loader().load(folder)?.package();
        if let Some(version) = &args.version {
            package = package.version(version);
        }
        if let Some(version) = &args.app_version {
            package = package.app_version(version);
        }
        let path = path::absolute(package.write_to(&args.destination)?)?;
        // Scripts cut the path out of Helm's sentence.
        writeln!(io::stdout(), "Successfully packaged chart and saved it to: {}", path.display())?;
    }
    Ok(ExitCode::SUCCESS)
}
