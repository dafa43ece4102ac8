//! `render completion`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::arguments::Cli;
use crate::failure::ignore_closed_pipe;
use crate::flags::GlobalFlags;

#[derive(clap::Args)]
pub struct Args {
    /// The shell, as in `source <(render completion bash)`
    shell: Shell,
}

pub fn run(args: Args, _global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    // Into memory first, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "render", &mut script);
    ignore_closed_pipe(io::stdout().write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}
