//! Links `render` so that it starts quickly: starting is most of the time that a small chart takes.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |part: &str| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        // At a fixed address, as Helm is, the loader need not rewrite half a megabyte of pointers.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder built in, there is one library less to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
