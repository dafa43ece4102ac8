//! The render command: renders, checks and tests Helm charts.

mod arguments;
mod chart_source;
mod commands;
mod failure;
mod flags;
mod network;
mod post_render;
mod table;

use std::process::ExitCode;
use std::{env, hint};

fn main() -> ExitCode {
    widen_heap();
    match arguments::parse(env::args_os().collect()) {
        Ok(cli) => {
            cli.global.apply_color();
            cli.command.run(&cli.global).unwrap_or_else(failure::report)
        }
        Err(usage) => failure::report_usage(&usage),
    }
}

/// Once it has freed a large block, glibc keeps and reuses memory up to that size, where it would
/// otherwise ask the kernel for fresh pages again and again. The blocks are never touched.
fn widen_heap() {
    for size in [16 << 20, 8 << 20] {
        drop(hint::black_box(Vec::<u8>::with_capacity(size)));
    }
}
