//! Keeps an output from replacing an input or another output, however their paths are spelt.

use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::real_path::real_path;
use crate::{Error, ErrorKind, Result, atomic_file, chart};

/// The folders whose files end up in a release.
pub(crate) const CHART_FOLDERS: [&str; 3] = ["templates", "charts", "crds"];
const CHART_FILES: [&str; 7] = [
    ".helmignore",
    "Chart.lock",
    "Chart.yaml",
    "requirements.lock",
    "requirements.yaml",
    "values.schema.json",
    "values.yaml",
];
/// Enough of a file for a line that holds a path.
const START_SIZE: u64 = 4096 + 64;

/// The files and folders that a command reads or writes, by their real paths.
///
/// Each has a description that completes "it is …".
#[derive(Clone, Debug, Default)]
pub struct ProtectedPaths {
    inputs: Described,
    /// The other files of charts, which may be earlier outputs that were written into the chart.
    chart_data: Described,
    outputs: Described,
}

type Described = foldhash::HashMap<PathBuf, Arc<str>>;

impl ProtectedPaths {
    /// Protects a file, or all that is in a folder.
    pub fn add_input(&mut self, path: &Path, description: &str) {
        self.inputs.insert(real_path(path), description.into());
    }

    /// Protects a chart's archive, or the files that loading its folder reads.
    pub fn add_chart(&mut self, path: &Path) {
        let root = real_path(path);
        if !root.is_dir() {
            self.inputs.insert(root, "a chart that is being read".into());
            return;
        }
        let description: Arc<str> = "part of a chart that is being read".into();
        for name in CHART_FOLDERS.iter().chain(&CHART_FILES) {
            self.inputs.insert(real_path(&root.join(name)), description.clone());
        }
        chart::list_files(&root, |file, name| {
            let is_rendered = CHART_FOLDERS.contains(&name.split('/').next().unwrap_or_default());
            let known = if is_rendered { &mut self.inputs } else { &mut self.chart_data };
            known.insert(file.to_owned(), description.clone());
        });
    }

    /// Reserves a file or a folder for one output, unless another has it.
    pub fn add_output(&mut self, path: &Path, description: &str) -> Result<()> {
        if atomic_file::is_stream(path) {
            return Ok(());
        }
        match self.outputs.entry(real_path(path)) {
            Entry::Occupied(other) => return Err(refusal(path, other.get())),
            Entry::Vacant(free) => free.insert(description.into()),
        };
        Ok(())
    }

    /// Fails if writing `file` would change an input, or any output but `own`.
    ///
    /// `is_earlier_output` tells by its first bytes whether a file in a chart was put there by an
    /// earlier run of the same command.
    pub fn check(
        &self,
        file: &Path,
        own: &Path,
        is_earlier_output: impl FnOnce(&[u8]) -> bool,
    ) -> Result<()> {
        if atomic_file::is_stream(file) {
            return Ok(());
        }
        let real = real_path(file);
        let input = real.ancestors().find_map(|path| self.inputs.get(path));
        let data = || self.chart_data.get(&real).filter(|_| !is_earlier_output(&start_of(&real)));
        // One output may lie in the folder of another. The innermost owns the file.
        let owner = real.ancestors().find_map(|path| self.outputs.get_key_value(path));
        let output = || Some(owner.filter(|(path, _)| **path != real_path(own))?.1);
        match input.or_else(data).or_else(output) {
            Some(description) => Err(refusal(file, description)),
            None => Ok(()),
        }
    }
}

pub(crate) fn refusal(path: &Path, description: impl Display) -> Error {
    Error::new(ErrorKind::Io, format!("will not write {}: it is {description}", path.display()))
        .with_help("write the output somewhere else")
}

/// The first bytes of a file, or none if it cannot be read.
pub(crate) fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(START_SIZE).read_to_end(&mut start));
    start
}
