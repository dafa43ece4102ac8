//! Generates chartwright's tables and reproduces its published figures.

mod schemas;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask COMMAND

  schemas    regenerate the embedded Kubernetes schemas";

fn main() -> Result<()> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    match std::env::args().nth(1).as_deref() {
        Some("schemas") => schemas::generate(&repository),
        _ => bail!(USAGE),
    }
}
