//! What this machine's compiler, linker and C library can do.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Args;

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

    /// Whether rustc links with its own lld.
    pub fn links_with_lld(&self) -> bool {
        self.host == "x86_64-unknown-linux-gnu"
    }

    /// The flags for a program that needs no library beside it, and is still position-independent.
    pub fn self_contained_flags(&self) -> Vec<String> {
        let flags: &[&str] = if self.host.contains("windows") {
            &["-Ctarget-feature=+crt-static"]
        } else if self.host == "x86_64-unknown-linux-gnu" {
            // The second and third are as in .cargo/config.toml.
            &["-Ctarget-feature=+crt-static", "-Crelro-level=partial", "-Clink-arg=-Wl,-z,now"]
        } else {
            // macOS has no static C library, and on Linux for Arm a static program is at a fixed address.
            &[]
        };
        let packs = self.links_with_lld() && glibc_version().is_some_and(|it| it >= (2, 36));
        let packed = packs.then_some(&"-Clink-arg=-Wl,-z,pack-relative-relocs");
        flags.iter().chain(packed).map(ToString::to_string).collect()
    }
}

fn glibc_version() -> Option<(u32, u32)> {
    let answer = output(Command::new("getconf").arg("GNU_LIBC_VERSION")).ok()?;
    let mut numbers = answer.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

pub fn output(command: &mut Command) -> Result<String> {
    let ended = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        ended.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&ended.stderr)
    );
    Ok(String::from_utf8(ended.stdout)?)
}
