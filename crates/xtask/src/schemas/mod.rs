//! Builds the table of Kubernetes schemas that `chartwright-kube` embeds.
//!
//! The facts come from releases of the `k8s-openapi` crate, which is generated from Kubernetes'
//! own OpenAPI documents and, unlike API server binaries, exists for every minor version.

mod bindings;
mod encode;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const TABLE: &str = "crates/chartwright-kube/src/schema/table.bin";

/// The release of `k8s-openapi` to read for each Kubernetes minor version.
const RELEASES: [(&str, RangeInclusive<u32>); 4] =
    [("0.15.0", 20..=21), ("0.20.0", 22..=27), ("0.24.0", 28..=32), ("0.29.0", 33..=37)];

/// A set of minor versions, where bit 0 is the oldest.
type Minors = u32;

fn only(minor: u32) -> Minors {
    1 << (minor - RELEASES[0].1.start())
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Scalar(Scalar),
    List(Box<Shape>),
    Map(Box<Shape>),
    /// A struct that the server decodes without refusing unknown keys, or some other JSON.
    Lenient(Box<Shape>),
    /// By its path in the bindings.
    Struct(String),
}

/// In the order of the tags in `schema/table.rs`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scalar {
    Any,
    Bool,
    Int32,
    Int64,
    Number,
    String,
    Base64,
    Time,
    Quantity,
    IntOrString,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Resource {
    kind: String,
    api_version: String,
    path: String,
    namespaced: bool,
}

/// Every version's API, merged.
#[derive(Default)]
struct Api {
    structs: BTreeMap<String, BTreeMap<(String, Shape), Minors>>,
    /// The types that hold any JSON.
    free_form: BTreeSet<String>,
    resources: BTreeMap<Resource, Minors>,
}

impl Resource {
    /// Alpha APIs are off by default, and so are beta APIs introduced since 1.24, but for one.
    fn served(&self, known: Minors) -> Minors {
        let predates_1_24 = known & (only(24) - 1) != 0;
        let is_off = self.api_version.contains("alpha")
            || self.api_version.contains("beta")
                && !predates_1_24
                && self.api_version != "flowcontrol.apiserver.k8s.io/v1beta3";
        if is_off { 0 } else { known }
    }
}

pub fn generate(repository: &Path) -> Result<()> {
    let mut api = Api::default();
    for (release, minors) in RELEASES {
        let sources = download(release, &repository.join("target/schemas"))?;
        for minor in minors {
            bindings::read(&sources.join(format!("v1_{minor}")), "crate", only(minor), &mut api)?;
        }
    }
    let table = encode::table(&api)?;
    fs::write(repository.join(TABLE), &table)?;
    println!("{TABLE}: {} resources, {} bytes", api.resources.len(), table.len());
    Ok(())
}

/// Has Cargo fetch one release, and returns its source folder.
fn download(release: &str, scratch: &Path) -> Result<PathBuf> {
    let manifest = scratch.join(release).join("Cargo.toml");
    fs::create_dir_all(scratch.join(release))?;
    fs::write(
        &manifest,
        format!(
            "[workspace]\n[package]\nname = 'fetch'\nedition = '2024'\n[lib]\npath = 'none.rs'\n\
             [dependencies]\nk8s-openapi = {{ version = '={release}', default-features = false }}\n"
        ),
    )?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
    let printed = crate::output(cargo.arg("--manifest-path").arg(&manifest))?;
    let metadata: serde_json::Value = serde_json::from_str(&printed)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == "k8s-openapi");
    let path = package.and_then(|package| package["manifest_path"].as_str());
    Ok(Path::new(path.context("cargo did not fetch k8s-openapi")?).with_file_name("src"))
}
