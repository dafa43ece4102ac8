//! Links a release build for glibc so that it starts quickly, since starting is most of the time
//! that a small chart takes: statically, as Helm is, and with the code of a render in one place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const HOT_FUNCTIONS: &str = include_str!("hot-functions.txt");

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=CHARTWRIGHT_PLAIN_LINK");
    let is_wanted = variable("PROFILE") == "release"
        && variable("CHARTWRIGHT_PLAIN_LINK").is_empty()
        && variable("TARGET") == variable("HOST")
        && variable("TARGET").ends_with("-linux-gnu")
        && variable("RUSTC_LINKER").is_empty();
    if !is_wanted {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    // Written this way the file is cached in large pages, and starts as quickly as a copy of it.
    let mapped_output = vec!["-Wl,--mmap-output-file".into()];
    let layout = [hot_code_together(&folder)?, hottest_code_first(&folder)?];
    for flags in [static_glibc(&folder)?, mapped_output].into_iter().chain(layout) {
        // Some distributions ship no static glibc, and linkers differ.
        if makes_a_working_program(&folder, &flags)? {
            flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
        }
    }
    Ok(())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Cargo cannot turn on `crt-static` for one binary, so each library that rustc names is shadowed
/// by a linker script that names the static ones.
fn static_glibc(folder: &Path) -> io::Result<Vec<String>> {
    for library in ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"] {
        let script = "GROUP(-l:libc.a -l:libm.a -l:libgcc.a -l:libgcc_eh.a)\n";
        fs::write(folder.join(format!("lib{library}.so")), script)?;
    }
    Ok(vec![format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()])
}

/// Code that is scattered over the program costs a page fault for each piece. Names are matched
/// without their hashes, which differ with the versions of Rust and of the crates.
fn hot_code_together(folder: &Path) -> io::Result<Vec<String>> {
    let names =
        HOT_FUNCTIONS.lines().filter(|name| name.starts_with("_ZN") || name.starts_with("_R"));
    let stems = names.map(|name| name.rfind("17h").map_or(name, |at| &name[..at + 3]));
    let patterns = stems.map(|stem| format!(".text.{stem}* .text.unlikely.{stem}*\n"));
    let sections = String::from_iter(BTreeSet::from_iter(patterns));
    let script = folder.join("hot.ld");
    fs::write(
        &script,
        format!("SECTIONS {{ .text.hot : {{ *({sections}) }} }} INSERT BEFORE .text;"),
    )?;
    Ok(vec![format!("-T{}", script.display())])
}

/// Where the names match in full, LLD can also set them before their namesakes, and order glibc's.
fn hottest_code_first(folder: &Path) -> io::Result<Vec<String>> {
    let order = folder.join("hot.txt");
    fs::write(&order, HOT_FUNCTIONS)?;
    let flag = format!("--symbol-ordering-file={}", order.display());
    Ok(vec!["-Xlinker".into(), flag, "-Wl,--no-warn-symbol-ordering".into()])
}

fn makes_a_working_program(folder: &Path, flags: &[String]) -> io::Result<bool> {
    fs::write(folder.join("trial.rs"), "fn main() {}")?;
    let users_flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg("trial.rs").args(users_flags.split_terminator('\x1f'));
    rustc.args(flags.iter().map(|flag| format!("-Clink-arg={flag}")));
    let runs = || Command::new(folder.join("trial")).status().is_ok_and(|ended| ended.success());
    Ok(rustc.current_dir(folder).output()?.status.success() && runs())
}
