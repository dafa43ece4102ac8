//! `render version`: the answer that Helm's clients expect. `render --version` gives chartwright's own.

use std::io::{self, Write};
use std::process::ExitCode;

use chartwright::{KubeVersion, Values, render_text};

use crate::failure::ignore_closed_pipe;
use crate::flags::GlobalFlags;

#[derive(clap::Args)]
#[command(
    after_help = "This is the answer for tools that call Helm. `render --version` gives chartwright's own."
)]
pub struct Args {
    /// Print the version alone
    #[arg(long)]
    short: bool,
    /// A template over .Version, .GitCommit, .GitTreeState, .GoVersion and .KubeClientVersion
    #[arg(long)]
    template: Option<String>,
    /// Helm 2 had a server too, and clients still pass this
    #[arg(short, long, hide = true)]
    client: bool,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let helm = global.helm_version();
    let version = format!("{}+chartwright.{}", helm.full_version(), env!("CARGO_PKG_VERSION"));
    let kubernetes = format!("v1.{}", KubeVersion::default_for(helm).minor());
    let fields = [
        ("Version", version.as_str()),
        ("GitCommit", ""),
        ("GitTreeState", ""),
        ("GoVersion", ""),
        ("KubeClientVersion", &kubernetes),
    ];
    let text = match args.template.filter(|template| !template.is_empty()) {
        Some(template) => {
            let values = Values::from_serialize(&std::collections::BTreeMap::from(fields))?;
            render_text(&["{{ with .Values }}", &template, "{{ end }}"].concat(), values)?
        }
        None if args.short => format!("{version}\n"),
        None => format!(
            "version.BuildInfo{{{}}}\n",
            fields.map(|(name, value)| format!("{name}:{value:?}")).join(", ")
        ),
    };
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
