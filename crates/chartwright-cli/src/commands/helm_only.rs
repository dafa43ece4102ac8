//! Helm's other commands, which would otherwise be taken for the name of a release.

use std::process::ExitCode;

use anyhow::bail;

pub const NAMES: [&str; 13] = [
    "upgrade",
    "uninstall",
    "rollback",
    "status",
    "list",
    "history",
    "get",
    "push",
    "search",
    "create",
    "plugin",
    "verify",
    "env",
];

#[derive(clap::Args)]
pub struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<String>,
}

pub fn run() -> anyhow::Result<ExitCode> {
    bail!(
        "this command needs Helm itself: render only renders, checks, tests and fetches charts. \
         `render template` prints the manifests, and `render --help` lists the other commands"
    )
}
