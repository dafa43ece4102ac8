//! Passes a release's manifests through another program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use chartwright::{Output, pipe_through};

use crate::flags::LimitFlags;

// The flags that name a post-renderer.
#[derive(Debug, clap::Args)]
pub struct PostRenderFlags {
    /// Pipe the manifests through this executable, which is run without a shell
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["output_dir", "blame"])]
    post_renderer: Option<PathBuf>,

    /// One argument for that executable (repeatable)
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    post_renderer_args: Vec<OsString>,
}

impl PostRenderFlags {
    pub fn apply<'r>(&self, output: Output<'r>, limits: &LimitFlags) -> anyhow::Result<Output<'r>> {
        match &self.post_renderer {
            Some(program) => output.post_render(|input| self.run(program, input, limits)),
            None => Ok(output),
        }
    }

    fn run(&self, program: &Path, input: &[u8], limits: &LimitFlags) -> anyhow::Result<Vec<u8>> {
        let name = program.display();
        let mut command = Command::new(program);
        let ended = pipe_through(command.args(&self.post_renderer_args), input, &limits.deadline())
            .with_context(|| format!("cannot run the post-renderer {name}"))?;
        ensure!(ended.status.success(), "the post-renderer {name} failed with {}", ended.status);
        // Applied with pruning, no output would delete the whole release.
        let is_lost = ended.stdout.trim_ascii().is_empty() && !input.is_empty();
        ensure!(!is_lost, "the post-renderer {name} printed nothing");
        Ok(ended.stdout)
    }
}
