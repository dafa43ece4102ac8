//! `render values`.

use std::process::ExitCode;

use crate::flags::GlobalFlags;

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    anyhow::bail!("`render values` is not built yet")
}
