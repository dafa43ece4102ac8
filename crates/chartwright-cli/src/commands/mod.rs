//! The commands. Each module has its `Args` and a `run`.

mod batch;
mod check;
mod completion;
mod dependency;
mod diff;
mod explain;
mod helm_only;
mod lint;
mod lsp;
mod package;
mod pull;
mod registry;
mod repo;
mod report_files;
mod show;
mod template;
mod test;
mod values;
mod version;

use std::process::ExitCode;

use crate::flags::{GlobalFlags, OwnFlags};

// Deferred, so that start-up builds only the flags of the command that runs. Structs of flags
// therefore have no doc comments: clap would put them in place of the descriptions below.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Render a chart and print its manifests, as `helm template` does
    #[command(override_usage = "render template [OPTIONS] [NAME] CHART")]
    Template(OwnFlags<template::Args>),
    /// Print a chart's merged values, and where each came from
    #[command(override_usage = "render values [OPTIONS] [NAME] CHART")]
    Values(OwnFlags<values::Args>),
    /// Report what the cluster will make of a chart, and which line is to blame
    #[command(
        override_usage = "render check [OPTIONS] [NAME] CHART\n       render check [OPTIONS] --manifests <FILE>"
    )]
    Check(OwnFlags<check::Args>),
    /// Show what an upgrade changes, whether it will be refused, and what data it destroys
    #[command(override_usage = "render diff [OPTIONS] [NAME] OLD NEW")]
    Diff(OwnFlags<diff::Args>),
    /// Say what a code of `check` or `diff` means, with examples
    Explain(OwnFlags<explain::Args>),
    /// Run a chart's unit test suites
    #[command(visible_alias = "unittest")]
    Test(OwnFlags<test::Args>),
    /// Run the language server, which shows findings in an editor as you type
    Lsp(OwnFlags<lsp::Args>),
    /// Examine a chart by Helm's rules
    Lint(OwnFlags<lint::Args>),
    /// Pack a chart folder into a reproducible archive
    Package(OwnFlags<package::Args>),
    /// Render many releases in one process
    Batch(OwnFlags<batch::Args>),
    /// Print a chart's metadata, values, README or CRDs
    #[command(alias = "inspect")]
    Show(OwnFlags<show::Args>),
    /// List, update or build a chart's dependencies
    #[command(visible_alias = "dep", alias = "dependencies")]
    Dependency(OwnFlags<dependency::Args>),
    /// Download a chart from a repository or a registry
    #[command(visible_alias = "fetch")]
    Pull(OwnFlags<pull::Args>),
    /// Add, list, update, remove or index chart repositories
    Repo(OwnFlags<repo::Args>),
    /// Log in to or out of an OCI registry
    Registry(OwnFlags<registry::Args>),
    /// Print the version of Helm that is matched
    Version(OwnFlags<version::Args>),
    /// Print a completion script for a shell
    Completion(OwnFlags<completion::Args>),
    #[command(hide = true, aliases = helm_only::NAMES)]
    Install(OwnFlags<helm_only::Args>),
}

impl Command {
    pub fn run(self, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
        match self {
            Self::Template(args) => template::run(*args.0, global),
            Self::Values(args) => values::run(*args.0, global),
            Self::Check(args) => check::run(*args.0, global),
            Self::Diff(args) => diff::run(*args.0, global),
            Self::Explain(args) => explain::run(*args.0),
            Self::Test(args) => test::run(*args.0, global),
            Self::Lsp(args) => lsp::run(*args.0, global),
            Self::Lint(args) => lint::run(*args.0, global),
            Self::Package(args) => package::run(*args.0, global),
            Self::Batch(args) => batch::run(*args.0, global),
            Self::Show(args) => show::run(*args.0, global),
            Self::Dependency(args) => dependency::run(*args.0, global),
            Self::Pull(args) => pull::run(*args.0, global),
            Self::Repo(args) => repo::run(*args.0, global),
            Self::Registry(args) => registry::run(*args.0, global),
            Self::Version(args) => version::run(*args.0, global),
            Self::Completion(args) => completion::run(*args.0, global),
            Self::Install(_) => helm_only::run(),
        }
    }
}
