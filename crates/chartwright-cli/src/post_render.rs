//! Passes a release's manifests through another program.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::thread;

use anyhow::{Context, ensure};
use chartwright::Output;

// The flags that name a post-renderer.
#[derive(Debug, clap::Args)]
pub struct PostRenderFlags {
    /// Pipe the manifests through this executable, which is run without a shell
    #[arg(long, value_name = "PROGRAM", conflicts_with = "output_dir")]
    post_renderer: Option<PathBuf>,

    /// One argument for it
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    post_renderer_args: Vec<OsString>,
}

impl PostRenderFlags {
    pub fn apply<'r>(&self, output: Output<'r>) -> anyhow::Result<Output<'r>> {
        match &self.post_renderer {
            Some(program) => output.post_render(|input| self.run(program, input)),
            None => Ok(output),
        }
    }

    fn run(&self, program: &Path, input: &[u8]) -> anyhow::Result<Vec<u8>> {
        let name = program.display();
        let ended = self
            .pipe(program, input)
            .with_context(|| format!("cannot run the post-renderer {name}"))?;
        ensure!(ended.status.success(), "the post-renderer {name} failed with {}", ended.status);
        // Applied with pruning, no output would delete the whole release.
        let is_lost = ended.stdout.trim_ascii().is_empty() && !input.is_empty();
        ensure!(!is_lost, "the post-renderer {name} printed nothing");
        Ok(ended.stdout)
    }

    fn pipe(&self, program: &Path, input: &[u8]) -> io::Result<process::Output> {
        let mut child = Command::new(program)
            .args(&self.post_renderer_args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let stdin = child.stdin.take();
        thread::scope(|scope| {
            // The program may print before it has read everything, or not read at all.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })
    }
}
