//! The render command: renders, checks and tests Helm charts.

mod chart_source;
mod commands;
mod failure;
mod flags;
mod network;
mod post_render;
mod table;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::flags::GlobalFlags;

/// Renders, checks and tests Helm charts.
///
/// `render CHART` is short for `render template CHART`.
#[derive(Debug, Parser)]
#[command(name = "render", version, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalFlags,
}

fn main() -> ExitCode {
    match parse(env::args_os().collect()) {
        Ok(cli) => {
            cli.global.apply_color();
            cli.command.run(&cli.global).unwrap_or_else(failure::report)
        }
        Err(usage) => failure::report_usage(&usage),
    }
}

/// Reads the arguments, as those of `template` when they name no command.
fn parse(mut arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    loop {
        match Cli::try_parse_from(&arguments) {
            Err(error) if lacks_command(&error, &arguments) => {
                arguments.insert(1, "template".into())
            }
            Err(error) => respell_switch(&error, &mut arguments)
                .or_else(|| respell_color(&error, &mut arguments))
                .ok_or(error)?,
            parsed => return parsed,
        }
    }
}

/// Helm's switches can be written `--include-crds=true` or `=false`, which clap refuses.
fn respell_switch(error: &clap::Error, arguments: &mut Vec<OsString>) -> Option<()> {
    let switch = error
        .get(ContextKind::InvalidArg)
        .filter(|_| error.kind() == ErrorKind::TooManyValues)?
        .to_string();
    let value = error.get(ContextKind::InvalidValue)?.to_string();
    let at = arguments.iter().position(|argument| *argument == *format!("{switch}={value}"))?;
    match value.to_lowercase().as_str() {
        "true" | "t" | "1" => arguments[at] = switch.into(),
        "false" | "f" | "0" => drop(arguments.remove(at)),
        _ => return None,
    }
    Some(())
}

/// helm-unittest's `--color` is a switch, where Helm's takes a word.
fn respell_color(error: &clap::Error, arguments: &mut [OsString]) -> Option<()> {
    let is_about_color = error.get(ContextKind::InvalidArg)?.to_string().starts_with("--color ");
    let is_testing = arguments.iter().any(|word| word == "test" || word == "unittest");
    let switch = arguments.iter_mut().find(|word| *word == "--color")?;
    (is_about_color && is_testing).then(|| *switch = "--color=always".into())
}

fn lacks_command(error: &clap::Error, arguments: &[OsString]) -> bool {
    if !matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument) {
        return false;
    }
    let cli = Cli::command().ignore_errors(true);
    let mut pairs = arguments.iter().zip(arguments.iter().skip(1));
    // After a flag, such a word may be its value, as in `render ./chart -n test`.
    let is_command = |(before, word): (&OsString, _)| {
        !before.as_encoded_bytes().starts_with(b"-") && cli.find_subcommand(word).is_some()
    };
    !pairs.any(is_command)
        && cli.try_get_matches_from(arguments).is_ok_and(|found| found.subcommand().is_none())
}
