//! The top-level modules of the crate import each other in one direction.

use std::fs;
use std::path::Path;

/// A module may use those before it.
const ORDER: &[&str] = &[
    "adjustment",
    "registry",
    "code",
    "finding",
    "custom",
    "diagnostic",
    "edits",
    "surroundings",
    "analysis",
    "blame",
    "rules",
    "report",
    "policy",
    "checker",
    "explore",
    "internal",
    "diff",
    "lint",
    "parallel",
    "repository",
    "batch",
    "fix",
];

/// The code of a file, or of all files in a folder, without comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let is_rust = path.extension().is_some_and(|it| it == "rs");
    let text = if is_rust { fs::read_to_string(path).unwrap() } else { String::new() };
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn no_module_uses_a_later_one() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name == "lib" {
            continue;
        }
        let position = ORDER.iter().position(|it| *it == name).expect(name);
        let code = code(&path);
        for later in &ORDER[position + 1..] {
            assert!(!code.contains(&format!("crate::{later}")), "{name} uses {later}");
        }
    }
}
