//! `render explain`.

use std::io::{self, Write};
use std::process::ExitCode;

use chartwright_check::Code;

use crate::failure::ignore_closed_pipe;

#[derive(clap::Args)]
pub struct Args {
    /// A code, such as unknown-field. Without one, all are listed
    code: Option<Code>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let text = match args.code {
        Some(code) => format!("# {code} ({})\n\n{}", code.severity(), code.page()),
        None => list(),
    };
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

fn list() -> String {
    let mut codes = Code::ALL.to_vec();
    codes.sort_by_key(|code| (code.severity(), code.name()));
    let width = codes.iter().map(|code| code.name().len()).max().unwrap_or_default();
    let row = |code: &Code| {
        format!("{:width$}  {:7}  {}\n", code.name(), code.severity(), code.summary())
    };
    codes.iter().map(row).collect()
}
