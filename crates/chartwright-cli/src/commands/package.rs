//! `render package`.

use std::env;
use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use chartwright::internal::ProtectedPaths;
use chartwright_repo::Refresh;
use chartwright_yaml::terminal::escape_line;

use crate::failure::ignore_closed_pipe;
use crate::flags::{GlobalFlags, LimitFlags};
use crate::network::AccessFlags;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  render package ./chart --version 1.2.3 -d dist

The same files give the same bytes, whatever their times, owner or folder.
SOURCE_DATE_EPOCH sets the time of the packed files.")]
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
    let time = file_time()?;
    let mut protected = ProtectedPaths::default();
    for archive in args.charts.iter().filter(|chart| chart.is_file()) {
        protected.add_chart(archive);
    }
    for folder in &args.charts {
        if args.dependency_update {
            let (client, access) = (args.access.client(global), args.access.access()?);
            let client = client.with_loader(args.limits.loader());
            client.update_dependencies(folder, &access, Refresh::Always)?;
        }
        let mut package = args.limits.loader().load(folder)?.package().file_time(time);
        if let Some(version) = &args.version {
            package = package.version(version);
        }
        if let Some(version) = &args.app_version {
            package = package.app_version(version);
        }
        let target = args.destination.join(package.file_name());
        protected.add_output(&target, &format!("the package of {}", folder.display()))?;
        protected.check(&target, &target, |_| true)?;
        let path = path::absolute(package.write_to(&args.destination)?)?;
        // Scripts cut the path out of Helm's sentence.
        let sentence = format!("Successfully packaged chart and saved it to: {}", path.display());
        ignore_closed_pipe(writeln!(io::stdout(), "{}", escape_line(&sentence)))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The variable by which reproducible builds agree on a time.
fn file_time() -> anyhow::Result<u64> {
    let Some(text) = env::var_os("SOURCE_DATE_EPOCH").filter(|text| !text.is_empty()) else {
        return Ok(0);
    };
    let seconds = text.to_str().and_then(|text| text.parse().ok());
    seconds.with_context(|| format!("SOURCE_DATE_EPOCH must be seconds since 1970, not {text:?}"))
}
