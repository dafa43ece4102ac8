//! The render command: renders, checks and tests Helm charts.

mod commands;
mod failure;
mod flags;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::flags::GlobalFlags;

/// Renders, checks and tests Helm charts.
///
/// `render CHART` is short for `render template CHART`.
#[derive(Debug, Parser)]
#[command(name = "render", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalFlags,
}

fn main() -> ExitCode {
    match parse(env::args_os().collect()) {
        Ok(cli) => cli.command.run(&cli.global).unwrap_or_else(failure::report),
        Err(usage) => failure::report_usage(&usage),
    }
}

/// Reads the arguments, as those of `template` when they name no command.
fn parse(mut arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    match Cli::try_parse_from(&arguments) {
        Err(error) if lacks_command(&error, &arguments) => {
            arguments.insert(1, "template".into());
            Cli::try_parse_from(&arguments)
        }
        parsed => parsed,
    }
}

fn lacks_command(error: &clap::Error, arguments: &[OsString]) -> bool {
    let is_command = |word| Cli::command().find_subcommand(word).is_some();
    matches!(
        error.kind(),
        ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument
    ) && !arguments.iter().skip(1).any(is_command)
}
