//! `render lsp`.

use std::process::ExitCode;
use std::sync::Arc;

use chartwright_lsp::Config;

use crate::flags::{GlobalFlags, LimitFlags};
use crate::inputs::CacheInputs;

#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this command, and speaks to it on standard input and output.",
    mut_arg("max_time", |flag| flag.hide(true))
)]
pub struct Args {
    // Editors' libraries add this flag by themselves.
    #[arg(long, hide = true)]
    stdio: bool,

    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let mut config = Config::default();
    config.loader = args.limits.loader();
    config.limits = args.limits.limits();
    config.helm_version = global.chosen_helm();
    config.cache = Some(Arc::new(CacheInputs::new(global, config.loader.clone())));
    chartwright_lsp::serve_stdio(config)?;
    Ok(ExitCode::SUCCESS)
}
