//! Links a release build for glibc so that it starts quickly, since starting is most of the time
//! that a small chart takes: statically, as Helm is, and with all that a render touches in one place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const HOT_SECTIONS: &str = include_str!("hot-sections.txt");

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
    let mut accepted = Vec::new();
    for flags in [static_glibc(&folder)?, mapped_output, hot_sections_together(&folder)?] {
        // Some distributions ship no static glibc, and linkers differ.
        if makes_a_working_program(&folder, &[&accepted[..], &flags].concat())? {
            accepted.extend(flags);
        }
    }
    accepted.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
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

/// The kernel maps a program in pieces of 64 KB, and each piece that is touched costs as much as
/// reading a small file. The short sections that glibc touches at its start are moved along.
fn hot_sections_together(folder: &Path) -> io::Result<Vec<String>> {
    let hot = |kind: &str| {
        let patterns = HOT_SECTIONS.lines().filter(|line| line.contains(&format!("({kind}")));
        String::from_iter(patterns.map(|pattern| format!("{pattern}\n")))
    };
    let (code, constants, tables) = (hot(".text"), hot(".rodata"), hot(".data.rel.ro"));
    // Hashes differ with the versions of Rust and of the crates. Then these are the next best.
    let stems = code.lines().filter_map(|pattern| Some(pattern.rsplit_once("17h")?.0));
    let namesakes = stems.map(|stem| format!("{stem}17h*)\n"));
    let namesakes = String::from_iter(BTreeSet::from_iter(namesakes));
    let script = format!(
        "SECTIONS {{
            .rodata.hot : {{ {constants} *(.rodata.cst*) *(.rodata.str*) }}
            .eh_frame : {{ KEEP(*(.eh_frame)) }}
        }} INSERT BEFORE .rodata;
        SECTIONS {{
            .init : {{ KEEP(*(.init)) }}
            .fini : {{ KEEP(*(.fini)) }}
            .iplt : {{ *(.iplt) }}
            .text.hot : {{ {code} {namesakes} }}
        }} INSERT BEFORE .text;
        SECTIONS {{
            .data.rel.ro : {{ {tables} *(.data.rel.ro .data.rel.ro.*) }}
        }} INSERT AFTER .init_array;"
    );
    fs::write(folder.join("hot.ld"), script)?;
    Ok(vec![format!("-T{}", folder.join("hot.ld").display())])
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
