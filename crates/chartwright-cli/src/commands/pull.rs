//! `render pull`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use crate::flags::GlobalFlags;
use crate::network::{AccessFlags, QueryFlags};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  render pull oci://example.com/charts/web --version '^1.2' --untar
  render pull web --repo https://example.com/charts -d vendor")]
pub struct Args {
    /// REPOSITORY/NAME, a URL, oci://HOST/PATH, or a name with --repo
    #[arg(required = true, value_name = "CHART")]
    charts: Vec<String>,
    /// The folder to write to
    #[arg(short, long, default_value = ".", value_name = "DIR")]
    destination: PathBuf,
    /// Unpack the chart, and keep no archive
    #[arg(long)]
    untar: bool,
    /// The folder to unpack into, below the destination
    #[arg(long, value_name = "DIR")]
    untardir: Option<PathBuf>,
    /// Also fetch the provenance file, without verifying it
    #[arg(long)]
    prov: bool,
    #[command(flatten)]
    query: QueryFlags,
    #[command(flatten)]
    access: AccessFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let (client, access) = (args.access.client(global), args.access.access()?);
    let mut saved = HashMap::new();
    for chart in &args.charts {
        let query = args.query.query(chart).with_provenance(args.prov);
        let archive = client.fetch_chart(&query, &access)?;
        if args.untar {
            archive.unpack_in(args.destination.join(args.untardir.clone().unwrap_or_default()))?;
        } else {
            let name = archive.file_name();
            let first = saved.entry(name.to_owned()).or_insert_with(|| archive.clone());
            ensure!(
                first.bytes() == archive.bytes(),
                "two different charts would both be saved as {name}; pull them into different folders"
            );
            archive.save_in(&args.destination)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
