//! Runs the instrumented program on the project's own charts, and sums up what it counted.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Build;
use crate::output;

/// `PACKAGE` stands for an archive of the training chart, and `FOLDER` for the folder that it is in.
const RENDERING: &[&str] = &[
    "template r benches/training --kube-version 1.34.0",
    "template r benches/training -n dev -f benches/training/ci/all-values.yaml --set web.replicas=3 --include-crds",
    "template r benches/training --helm-version 3 -f benches/training/ci/all-values.yaml",
    "template r PACKAGE",
    "template r charts/consul",
    "template r charts/consul -f charts/consul/examples/nfs.yaml",
    "template r testdata/links/shop",
    "template r testdata/version-bump/shop-2.0.0",
];

/// Code that no run reaches is compiled for size, so the other commands run too.
const OTHER_COMMANDS: &[&str] = &[
    "check --offline",
    "check r benches/training -f benches/training/ci/all-values.yaml --cluster cloud --pod-security baseline",
    "check r benches/training --explore -o json",
    "check r charts/catalog --cluster cloud",
    "diff r benches/training benches/training --set web.image.tag=2 --old-set web.replicas=1",
    "lint benches/training",
    "test charts/consul --coverage",
    "template r benches/training --set tls.generate=true",
];

/// Those take far longer than a render, and would otherwise decide alone what is hot.
const WEIGHT_OF_RENDERING: u32 = 200;

/// Gives the path of the profile.
pub fn train(program: &Path, build: &Build<'_>) -> Result<PathBuf> {
    let folder = build.work.join("profiles");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let run = |group: &str, line: &str| {
        let words = line.split(' ').map(|word| match word {
            "PACKAGE" => folder.join("training-1.0.0.tgz"),
            "FOLDER" => folder.clone(),
            _ => word.into(),
        });
        let mut command = Command::new(program);
        command.env("LLVM_PROFILE_FILE", folder.join(group).join("%m.profraw"));
        output(command.args(words).current_dir(build.repository)).map(drop)
    };
    run("other", "package benches/training --destination FOLDER")?;
    RENDERING.iter().try_for_each(|line| run("rendering", line))?;
    OTHER_COMMANDS.iter().try_for_each(|line| run("other", line))?;

    let profdata = |words: &str| {
        output(build.toolchain.profdata().args(words.split(' ')).current_dir(&folder))
    };
    profdata("merge rendering -o rendering.profdata")?;
    profdata(&format!(
        "merge other --weighted-input={WEIGHT_OF_RENDERING},rendering.profdata -o all.profdata"
    ))?;

    // Cargo builds again when a flag changes, and not when the file that it names does.
    let mut hasher = DefaultHasher::new();
    fs::read(folder.join("all.profdata"))?.hash(&mut hasher);
    let counts = folder.join(format!("{:x}.profdata", hasher.finish()));
    fs::rename(folder.join("all.profdata"), &counts)?;
    Ok(counts)
}
