//! Writes the releases of a fleet, each without touching an input or another release's output.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chartwright::Output;
use chartwright::internal::{FolderOwner, ProtectedPaths};
use chartwright_project::ValuesLayer;
use chartwright_project::batch::{Destination, Entry, Fleet};

pub(super) struct Outputs(ProtectedPaths);

impl Outputs {
    /// The releases of other shards count too, since they run on the same files.
    pub(super) fn of(fleet: &Fleet, other_inputs: &[PathBuf]) -> Self {
        let mut protected = ProtectedPaths::default();
        if fleet.entries().iter().all(|entry| entry.destination().path().is_none()) {
            return Self(protected);
        }
        protected.add_input(fleet.path(), "the batch file");
        other_inputs.iter().for_each(|path| protected.add_input(path, "an input of this run"));
        let (mut charts, mut files) = (HashSet::<&Path>::new(), HashSet::<&Path>::new());
        for entry in fleet.entries_of_all_shards() {
            let (spec, release) = (entry.spec(), format!("the release on line {}", entry.line()));
            if charts.insert(&spec.chart.path) && spec.chart.path.exists() {
                protected.add_chart(&spec.chart.path);
            }
            for layer in &spec.values {
                if let ValuesLayer::File(path) = &**layer
                    && files.insert(path)
                {
                    protected.add_input(path, &format!("a values file of {release}"));
                }
            }
            if let Some(path) = entry.destination().path() {
                // Reading the batch file has refused an output that two releases share.
                let _ = protected.add_output(path, &format!("in the output of {release}"));
            }
        }
        Self(protected)
    }

    /// Writes a release, or returns its manifests if it has no output.
    pub(super) fn write(&self, entry: &Entry, output: Output<'_>) -> chartwright::Result<Vec<u8>> {
        match entry.destination() {
            Destination::File(path) => self.0.write_file(&output, path)?,
            Destination::Folder(path) => {
                self.0.write_folder(&output, path, FolderOwner::Release)?;
            }
            _ => return output.to_bytes(),
        }
        Ok(Vec::new())
    }
}
