//! The releases of Flux and Argo CD repositories, read as their controllers read them.

mod argo;
mod artifact;
mod files;
mod flux;
pub mod kustomize;
mod object;
mod post_rendering;
mod trees;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;
use rayon::prelude::*;

pub use self::artifact::Artifact;
pub use self::files::{File, Files};
use self::kustomize::{Kustomize, is_kustomization};
pub use self::object::{Field, Object};
pub use self::post_rendering::PostRendering;
pub(crate) use self::post_rendering::is_definition;
use crate::paths::absolute;
use crate::sources::Sources;
use crate::{Found, Inputs, Settings, discovery};

/// A file without one of these declares nothing for a controller. The last is in the values of
/// a chart of Applications.
const API_GROUPS: [&str; 4] =
    [".toolkit.fluxcd.io/", "fluxcd.controlplane.io/", "argoproj.io/v1", "repoURL"];

/// Whether this is a kind of Flux or Argo CD that declares releases or their sources.
pub fn is_declaration(group: &str, kind: &str) -> bool {
    group.ends_with(".toolkit.fluxcd.io")
        || group == "source.extensions.fluxcd.io"
        || group == "argoproj.io" && matches!(kind, "Application" | "ApplicationSet" | "AppProject")
}

/// What the readers of both controllers work with.
struct Reader<'r> {
    settings: &'r Settings,
    inputs: &'r dyn Inputs,
    /// The folder whose releases are wanted.
    start: &'r Path,
    /// Every file that the settings let be found, also outside that folder.
    listed: Vec<PathBuf>,
    /// Those of them that are YAML and mention a controller's API.
    declaring: Vec<Arc<File>>,
    files: Files,
    sources: Sources,
    kustomize: Kustomize,
}

/// The releases that controllers would install from the folder `start`, whose files are `below`.
///
/// Where no program may be run, they are read as they are written, without patches or variables.
pub(crate) fn find(
    start: &Path,
    below: &[PathBuf],
    settings: &Settings,
    inputs: &dyn Inputs,
) -> Found {
    let overlay = inputs.overlay();
    let is_declaring = |path: &&PathBuf| {
        let is_yaml = path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        let text =
            is_yaml.then(|| settings.read_file(path, &overlay).ok()).flatten().unwrap_or_default();
        API_GROUPS.iter().any(|group| memmem::find(&text, group.as_bytes()).is_some())
    };
    let is_whole = absolute(&settings.root).starts_with(absolute(start));
    if !is_whole && !below.iter().any(|path| is_kustomization(path) || is_declaring(&path)) {
        return Found::default();
    }
    let listed =
        if is_whole { below.to_vec() } else { discovery::files(&settings.root, settings).0 };
    let files = Files::new(overlay.clone());
    let paths: Vec<_> = listed.par_iter().filter(is_declaring).collect();
    let declaring = Vec::from_iter(paths.into_iter().filter_map(|path| files.read(path).ok()));
    if declaring.is_empty() {
        return Found::default();
    }
    let sources = Sources::new(&settings.repository, &settings.sources);
    let kustomize = Kustomize::new(inputs.cache_folder().map(|cache| cache.join("kustomize")));
    let reader = Reader { settings, inputs, start, listed, declaring, files, sources, kustomize };
    let mut found = flux::find(&reader);
    found.extend(argo::find(&reader));
    found.drop_repeats();
    found
}

impl Reader<'_> {
    /// A path as it is spelt from the repository's root.
    fn in_repository(&self, path: &Path) -> Option<PathBuf> {
        absolute(path).strip_prefix(absolute(&self.settings.repository)).ok().map(Path::to_owned)
    }
}
