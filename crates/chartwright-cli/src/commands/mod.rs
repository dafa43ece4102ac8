//! The commands. Each module has its `Args` and a `run`.

mod batch;
mod check;
mod completion;
mod dependency;
mod helm_only;
mod lint;
mod package;
mod pull;
mod registry;
mod repo;
mod show;
pub mod template;
mod test;
mod values;
mod version;

use std::process::ExitCode;

use crate::flags::GlobalFlags;

// Deferred, so that start-up builds only the flags of the command that runs. Structs of flags
// therefore have no doc comments: clap would put them in place of the descriptions below.
#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Render a chart and print its manifests, as `helm template` does
    Template(Box<template::Args>),
    /// Print a chart's merged values, and where each came from
    Values(Box<values::Args>),
    /// Report what the cluster will make of a chart, and which line is to blame
    Check(Box<check::Args>),
    /// Run a chart's unit test suites
    #[command(visible_alias = "unittest")]
    Test(Box<test::Args>),
    /// Examine a chart by Helm's rules
    Lint(Box<lint::Args>),
    /// Pack a chart folder into a reproducible archive
    Package(Box<package::Args>),
    /// Render many releases in one process
    Batch(Box<batch::Args>),
    /// Print a chart's metadata, values, README or CRDs
    #[command(alias = "inspect")]
    Show(Box<show::Args>),
    /// List, update or build a chart's dependencies
    #[command(visible_alias = "dep", alias = "dependencies")]
    Dependency(Box<dependency::Args>),
    /// Download a chart from a repository or a registry
    #[command(visible_alias = "fetch")]
    Pull(Box<pull::Args>),
    /// Add, list, update, remove or index chart repositories
    Repo(Box<repo::Args>),
    /// Log in to or out of an OCI registry
    Registry(Box<registry::Args>),
    /// Print the version of Helm that is matched
    Version(Box<version::Args>),
    /// Print a completion script for a shell
    Completion(Box<completion::Args>),
    #[command(hide = true, aliases = helm_only::NAMES)]
    Install(Box<helm_only::Args>),
}

impl Command {
    pub fn run(self, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
        match self {
            Self::Template(args) => template::run(*args, global),
            Self::Values(args) => values::run(*args, global),
            Self::Check(args) => check::run(*args, global),
            Self::Test(args) => test::run(*args, global),
            Self::Lint(args) => lint::run(*args, global),
            Self::Package(args) => package::run(*args, global),
            Self::Batch(args) => batch::run(*args, global),
            Self::Show(args) => show::run(*args, global),
            Self::Dependency(args) => dependency::run(*args, global),
            Self::Pull(args) => pull::run(*args, global),
            Self::Repo(args) => repo::run(*args, global),
            Self::Registry(args) => registry::run(*args, global),
            Self::Version(args) => version::run(*args, global),
            Self::Completion(args) => completion::run(*args, global),
            Self::Install(_) => helm_only::run(),
        }
    }
}
