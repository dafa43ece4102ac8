//! What this machine's compiler, linker and C library can do.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Args;
use crate::output;

pub struct Toolchain {
    /// The target triple of this machine.
    pub host: String,
    profdata: PathBuf,
}

impl Toolchain {
    /// Fails before any build if llvm-profdata is missing or could not read rustc's profiles.
    pub fn find(args: &Args) -> Result<Self> {
        let rustc = output(Command::new("rustc").arg("-vV"))?;
        let fact = |name| rustc.lines().find_map(|it| it.strip_prefix(name)).context("rustc -vV");
        let (host, llvm) = (fact("host: ")?.to_owned(), fact("LLVM version: ")?);
        let libraries = output(Command::new("rustc").args(["--print", "target-libdir"]))?;
        let of_rustup =
            Path::new(libraries.trim()).join(format!("../bin/llvm-profdata{EXE_SUFFIX}"));
        let profdata = args.llvm_profdata.clone().or(Some(of_rustup).filter(|it| it.exists()));
        let toolchain = Self { host, profdata: profdata.unwrap_or("llvm-profdata".into()) };

        let wanted = format!("version {}.", llvm.split('.').next().unwrap_or(llvm));
        ensure!(
            output(toolchain.profdata().arg("--version")).is_ok_and(|it| it.contains(&wanted)),
            "llvm-profdata of LLVM {llvm} is needed: run `rustup component add llvm-tools`, or \
             install llvm-tools={llvm} from conda-forge and name it with --llvm-profdata"
        );
        Ok(toolchain)
    }

    pub fn profdata(&self) -> Command {
        Command::new(&self.profdata)
    }

    /// The flags for a program that needs no library beside it, and is still position-independent.
    pub fn self_contained_flags(&self) -> Vec<&'static str> {
        match self.host.as_str() {
            "x86_64-unknown-linux-gnu" => {
                // The second and third are as in .cargo/config.toml.
                let mut flags = vec![
                    "-Ctarget-feature=+crt-static",
                    "-Crelro-level=partial",
                    "-Clink-arg=-Wl,-z,now",
                ];
                if glibc_version().is_some_and(|it| it >= (2, 36)) {
                    flags.push("-Clink-arg=-Wl,-z,pack-relative-relocs");
                }
                flags
            }
            host if host.contains("windows") => vec!["-Ctarget-feature=+crt-static"],
            // macOS has no static C library, and on Linux for Arm a static program is at a fixed address.
            _ => Vec::new(),
        }
    }
}

fn glibc_version() -> Option<(u32, u32)> {
    let answer = output(Command::new("getconf").arg("GNU_LIBC_VERSION")).ok()?;
    let mut numbers = answer.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
