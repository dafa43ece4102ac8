//! Generates chartwright's tables and reproduces its published figures.

mod batch;
mod charts;
mod check_cost;
mod compare;
mod dist;
mod editor;
mod explore;
mod fuzz;
mod install;
mod measure;
mod repository;
mod schemas;
mod suites;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Chores of this repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time `render batch` beside a Helm process for each release
    Batch(batch::Args),
    /// Time `render check` beside `render template`
    CheckCost(check_cost::Args),
    /// Compare `render template` with `helm template`, in output, time and memory
    Compare(compare::Args),
    /// Build the program to distribute, as target/dist/render; needs llvm-profdata
    Dist(dist::Args),
    /// Time the language server beside Helm, and watch its memory over many edits
    Editor(editor::Args),
    /// Measure the branches that `render check --explore` reaches, and the time that it takes
    Explore(explore::Args),
    /// Run the fuzz targets; needs cargo-fuzz
    Fuzz(fuzz::Args),
    /// Install target/dist/render in each way, and the last commit with Cargo, and try them out
    Install,
    /// Time `render check` on a repository, beside Helm and beside one ten times as large
    Repository(repository::Args),
    /// Regenerate the embedded Kubernetes schemas
    Schemas,
    /// Time a chart's test suites, in runs of `helm template`
    Suites(suites::Args),
}

fn repository() -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).unwrap_or(xtask).to_owned()
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// What a command that must succeed prints.
fn output(command: &mut Command) -> Result<String> {
    let ended = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        ended.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&ended.stderr)
    );
    Ok(String::from_utf8(ended.stdout)?)
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Batch(args) => batch::run(&args),
        Task::CheckCost(args) => check_cost::run(&args),
        Task::Compare(args) => compare::run(&args),
        Task::Dist(args) => dist::run(&args, &repository()),
        Task::Editor(args) => editor::run(&args),
        Task::Explore(args) => explore::run(&args),
        Task::Fuzz(args) => fuzz::run(&args, &repository()),
        Task::Install => install::run(&repository()),
        Task::Repository(args) => repository::run(&args),
        Task::Schemas => schemas::generate(&repository()),
        Task::Suites(args) => suites::run(&args),
    }
}
