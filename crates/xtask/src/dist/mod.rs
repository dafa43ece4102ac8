//! `cargo xtask dist`: builds the program to distribute, with fat LTO and a profile of its own runs.

mod toolchain;
mod training;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use self::toolchain::Toolchain;
use crate::succeed;

#[derive(clap::Args)]
pub struct Args {
    /// llvm-profdata of the LLVM that rustc has [default: rustup's llvm-tools, or else on the PATH]
    #[arg(long, env = "LLVM_PROFDATA")]
    llvm_profdata: Option<PathBuf>,
}

struct Build<'a> {
    repository: &'a Path,
    work: PathBuf,
    toolchain: Toolchain,
}

pub fn run(args: &Args, repository: &Path) -> Result<()> {
    let (work, toolchain) = (repository.join("target/dist-work"), Toolchain::find(args)?);
    let build = Build { repository, work, toolchain };
    // The counters do not depend on the kind of LTO, and the thin kind takes a fraction of the time.
    let instrumented = build.compile("instrumented", "-Cprofile-generate", &["-Clto=thin"])?;
    let profile = training::train(&instrumented, &build)?;
    let optimised =
        build.compile("optimised", &format!("-Cprofile-use={}", profile.display()), &[])?;

    let program = repository.join(format!("target/dist/render{EXE_SUFFIX}"));
    fs::create_dir_all(repository.join("target/dist"))?;
    fs::copy(optimised, &program)?;
    succeed(Command::new(&program).args(["check", "kv", "builtin:consul"]))?;
    println!("Built {} for {}.", program.display(), build.toolchain.host);
    Ok(())
}

impl Build<'_> {
    /// `flag` is for every crate, and `last_flags` for the program alone.
    fn compile(&self, name: &str, flag: &str, last_flags: &[&str]) -> Result<PathBuf> {
        let (folder, host) = (self.work.join(name), &self.toolchain.host);
        let flags = [self.toolchain.self_contained_flags(), vec![flag]].concat();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["rustc", "--locked", "--profile", "dist", "--package", "chartwright-cli"]);
        // With a target named, build scripts and macros get none of the flags.
        cargo.args(["--bin", "render", "--target", host, "--target-dir"]).arg(&folder);
        cargo.arg("--").args(last_flags).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        succeed(cargo.current_dir(self.repository))?;
        Ok(folder.join(host).join(format!("dist/render{EXE_SUFFIX}")))
    }
}
