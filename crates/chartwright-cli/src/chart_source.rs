//! Where an argument becomes a chart, or the content of a file.

use std::fs;
use std::io::{self, Read};

use anyhow::Context;
use chartwright::{Chart, Loader, ReleaseBuilder};

use crate::flags::GlobalFlags;

/// The flags that say where charts and files come from.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SourceFlags {}

impl SourceFlags {
    /// The chart that a CHART argument names.
    pub fn load(
        &self,
        reference: &str,
        loader: &Loader,
        _global: &GlobalFlags,
    ) -> anyhow::Result<Chart> {
        Ok(loader.load(reference)?)
    }

    /// The content of the file that `-f`, `--set-file` or `--lookup` names.
    pub fn read(&self, reference: &str, _global: &GlobalFlags) -> anyhow::Result<Vec<u8>> {
        if reference.trim() == "-" {
            let mut bytes = Vec::new();
            io::stdin()
                .read_to_end(&mut bytes)
                .context("cannot read standard input")?;
            return Ok(bytes);
        }
        fs::read(reference).with_context(|| format!("cannot read {reference}"))
    }

    /// Lets the render reach what the flags allow.
    pub fn grant(
        &self,
        release: ReleaseBuilder,
        _global: &GlobalFlags,
    ) -> anyhow::Result<ReleaseBuilder> {
        Ok(release)
    }
}
