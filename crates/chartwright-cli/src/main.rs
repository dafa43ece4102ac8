//! The render command: renders, checks and tests Helm charts.

mod arguments;
mod chart_source;
mod commands;
mod failure;
mod fixing;
mod flags;
mod inputs;
mod network;
mod post_render;
mod progress;
mod project;
mod table;
mod terminal;

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    match arguments::parse(env::args_os().collect()) {
        Ok(cli) => {
            cli.global.apply_color();
            cli.command.run(&cli.global).unwrap_or_else(failure::report)
        }
        Err(usage) => failure::report_usage(&usage),
    }
}
