//! `cargo xtask fuzz`: seeds the fuzz targets from the recorded cases, and runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value as Json;

const TARGETS: [&str; 8] =
    ["template", "yaml", "set", "printf", "constraint", "path", "archive", "cel"];

/// Seeds for the languages that no case has a whole file or argument of.
const SHORT_SEEDS: &[(&str, &str)] = &[
    ("printf", "%-8.3s|%+05d|%#x|%q|%T|%%"),
    ("printf", "%[2]*.[1]*[3]f %#v %+v % X %e %U %c"),
    ("constraint", ">=1.19-0, <2.x || ~3.1 || ^0.0.4\nv1.20.3-eks+5"),
    ("constraint", "1.2 - 1.4.5 != *\n1.3"),
    ("path", "spec.containers[?(@.name == 'a' && @.ports[0].port >= 80)].ports[*].port"),
    ("path", "$..args[-2:3:1]"),
    ("path", "metadata.labels[\"app.kubernetes.io/name\"]"),
    ("path", "spec.containers[?(@.name =~ /^a/ || !@.args)]"),
    ("path", "{files,templates}/**[!a-c]?.*"),
];

#[derive(clap::Args)]
pub struct Args {
    /// The targets to run [default: all]
    #[arg(value_parser = TARGETS)]
    targets: Vec<String>,
    /// How long to run each
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

pub fn run(args: &Args, repository: &Path) -> Result<()> {
    for (number, (target, seed)) in seeds(repository)?.into_iter().enumerate() {
        let folder = repository.join("fuzz/corpus").join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("seed-{number}")), seed)?;
    }
    let is_chosen =
        |name: &&str| args.targets.is_empty() || args.targets.iter().any(|it| it == name);
    for target in TARGETS.into_iter().filter(is_chosen) {
        let mut fuzz = Command::new("cargo");
        // There is no unsafe code for a sanitizer to watch, and without one stable Rust will do.
        fuzz.args(["fuzz", "run", "--sanitizer=none", "--codegen-units=16", target]);
        fuzz.args(["--", "-timeout=20", &format!("-max_total_time={}", args.seconds)]);
        ensure!(fuzz.current_dir(repository).status()?.success(), "the target {target} failed");
    }
    Ok(())
}

fn seeds(repository: &Path) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let mut seeds: Vec<_> =
        SHORT_SEEDS.iter().map(|&(target, seed)| (target, seed.into())).collect();
    for entry in fs::read_dir(repository.join("testdata/cases"))? {
        for case in serde_json::Deserializer::from_slice(&fs::read(entry?.path())?).into_iter() {
            add_case(&case?, &mut seeds)?;
        }
    }
    let expressions = fs::read_to_string(repository.join("testdata/admission/expressions.tsv"))?;
    seeds.extend(expressions.lines().filter_map(|it| Some(("cel", it.split_once('\t')?.1.into()))));
    Ok(seeds)
}

fn add_case(case: &Json, seeds: &mut Vec<(&'static str, Vec<u8>)>) -> Result<()> {
    let arguments = case["args"].as_array().into_iter().flatten().filter_map(Json::as_str);
    seeds.extend(arguments.filter(|it| it.contains('=')).map(|it| ("set", it.into())));

    let files = case["files"].as_object().into_iter().flatten();
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in files.filter_map(|(name, text)| Some((name, text.as_str()?))) {
        seeds.push((if name.contains("templates/") { "template" } else { "yaml" }, text.into()));
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes())?;
    }
    if case["files"].get("chart/Chart.yaml").is_some() {
        seeds.push(("archive", archive.into_inner()?));
    }
    Ok(())
}
