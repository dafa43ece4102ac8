//! Passes a release's manifests through another program.

mod plugin;

use std::ffi::{OsStr, OsString};
use std::process::Command;

use anyhow::{Context, ensure};
use chartwright::internal::{CommandDifferences, pipe_through};
use chartwright::{HelmVersion, Output};

use crate::flags::LimitFlags;

// The flags that name a post-renderer.
#[derive(clap::Args)]
#[group(skip)]
pub struct PostRenderFlags {
    /// Pipe the manifests through this Helm 4 plugin, or this executable, which is run without a shell
    #[arg(long, value_name = "PROGRAM", conflicts_with = "blame")]
    post_renderer: Option<OsString>,

    /// One argument for the post-renderer (repeatable)
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    post_renderer_args: Vec<OsString>,
}

impl PostRenderFlags {
    pub fn apply<'r>(
        &self,
        output: Output<'r>,
        helm: HelmVersion,
        limits: &LimitFlags,
    ) -> anyhow::Result<Output<'r>> {
        let Some(name) = self.post_renderer.as_ref().filter(|name| !name.is_empty()) else {
            return Ok(output);
        };
        let plugin_name = name.to_str().filter(|_| helm.has_post_renderer_plugins());
        let plugin = plugin_name.map(plugin::command).transpose()?.flatten();
        let command = plugin.unwrap_or_else(|| Command::new(name));
        output.post_render(|input| self.run(command, name, input, limits))
    }

    fn run(
        &self,
        mut command: Command,
        name: &OsStr,
        input: &[u8],
        limits: &LimitFlags,
    ) -> anyhow::Result<Vec<u8>> {
        let name = name.display();
        let ended = pipe_through(command.args(&self.post_renderer_args), input, &limits.deadline())
            .with_context(|| format!("cannot run the post-renderer {name}"))?;
        ensure!(ended.status.success(), "the post-renderer {name} failed with {}", ended.status);
        // Applied with pruning, no output would delete the whole release.
        let is_lost = ended.stdout.trim_ascii().is_empty() && !input.is_empty();
        ensure!(!is_lost, "the post-renderer {name} printed nothing");
        Ok(ended.stdout)
    }
}
