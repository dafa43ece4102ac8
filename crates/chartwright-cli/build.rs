//! Links a release build for glibc statically, as Helm is linked. Starting is most of the time that
//! a small chart takes, and loading libraries is most of that.
//!
//! Cargo cannot turn on `crt-static` for one binary. So the libraries that rustc names are shadowed
//! by linker scripts that name their static archives.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

const SHADOWED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const SCRIPT: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc.a -l:libgcc_eh.a)\n";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=CHARTWRIGHT_LINK_DYNAMICALLY");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_wanted = variable("PROFILE") == "release"
        && variable("CHARTWRIGHT_LINK_DYNAMICALLY").is_empty()
        && variable("TARGET") == variable("HOST")
        && variable("TARGET").ends_with("-linux-gnu")
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !is_wanted {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for library in SHADOWED {
        fs::write(folder.join(format!("lib{library}.so")), SCRIPT)?;
    }
    let flags = [format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()];

    // Some distributions ship no static glibc.
    fs::write(folder.join("trial.rs"), "fn main() {}")?;
    let mut trial = Command::new(variable("RUSTC"));
    trial.arg("trial.rs").args(flags.iter().map(|flag| format!("-Clink-arg={flag}")));
    let links = trial.current_dir(&folder).output()?.status.success();
    if links && Command::new(folder.join("trial")).status().is_ok_and(|ended| ended.success()) {
        flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
    }
    Ok(())
}
