//! Passes a release's manifests through another program.

use chartwright::Output;

use crate::flags::GlobalFlags;

/// The flags that name a post-renderer.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct PostRenderFlags {}

impl PostRenderFlags {
    pub fn apply<'r>(
        &self,
        output: Output<'r>,
        _global: &GlobalFlags,
    ) -> anyhow::Result<Output<'r>> {
        Ok(output)
    }
}
