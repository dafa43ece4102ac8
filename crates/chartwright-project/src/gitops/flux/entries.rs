//! Finds the folders that clusters start from.
//!
//! `flux bootstrap` leaves a Kustomization that applies its own folder, and the Flux Operator's
//! FluxInstance names one. Without either, a cluster starts at what nothing else includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright_yaml::{Dialect, Origin, Tree};

use super::sources::path_in_source;
use super::{BOOTSTRAP_NAME, HELM, KUSTOMIZE, OPERATOR, folder};
use crate::Problem;
use crate::gitops::artifact::{Entry, inside};
use crate::gitops::kustomize::{Built, Request, is_kustomization, kustomization_in};
use crate::gitops::trees::at;
use crate::gitops::{Artifact, Field, File, Object, Reader};

pub(super) struct ClusterFolder {
    /// From the repository's root.
    pub folder: PathBuf,
    /// Whether Flux is known to apply it.
    pub is_bootstrapped: bool,
    /// Whether it leads to Flux's Kustomizations, and not only to HelmReleases.
    pub has_kustomizations: bool,
    /// In the file that shows it to be a cluster's.
    origin: Origin,
}

/// All paths are from the repository's root.
pub(super) struct Search<'r> {
    reader: &'r Reader<'r>,
    pub start: PathBuf,
    repository: Artifact,
    objects: &'r [Object],
    /// The Kustomizations of this repository's own files: their file, their folder and themselves.
    kustomizations: Vec<(PathBuf, PathBuf, &'r Object)>,
}

impl ClusterFolder {
    pub fn name(&self) -> Arc<str> {
        crate::paths::openable(&self.folder).to_string_lossy().into()
    }

    /// Its objects, as Flux builds them with a Kustomization that only names the folder.
    pub fn build(&self, reader: &Reader<'_>) -> Result<Built, Problem> {
        let artifact = &Artifact::folder(&reader.settings.repository);
        let mut resources = folder::scan(artifact, &self.folder);
        // Flux may never see this folder, so other YAML in it is no fault.
        resources.retain(|path| match artifact.entry(&self.folder.join(path)) {
            Entry::File(path) if !self.is_bootstrapped => {
                reader.files.read(&path).is_ok_and(|it| has_objects(&it))
            }
            _ => true,
        });
        let place = at(self.origin, Tree::default());
        let asked_at = Field::new(&place, &reader.files);
        let request = Request {
            artifact,
            folder: &self.folder,
            resources,
            changes: Tree::default(),
            asked_at,
        };
        reader.kustomize.build(request, &reader.files)
    }
}

impl<'r> Search<'r> {
    pub fn new(reader: &'r Reader<'r>, objects: &'r [Object]) -> Self {
        let repository = Artifact::folder(&reader.settings.repository);
        let local =
            objects.iter().filter(|it| it.is(KUSTOMIZE, "Kustomization")).filter_map(|object| {
                let folder = path_in_source(object.get("spec.path")).ok()?;
                let is_own = object.get("spec.sourceRef.name").text()? == BOOTSTRAP_NAME;
                let is_here = repository.entry(&folder) == Entry::Folder
                    && (is_own || folder.iter().next().is_some());
                is_here.then_some((
                    reader.in_repository(&reader.files.of(object.tree.origin)?.path)?,
                    folder,
                    object,
                ))
            });
        let (kustomizations, start) =
            (local.collect(), reader.in_repository(reader.start).unwrap_or_default());
        Self { reader, start, repository, objects, kustomizations }
    }

    /// Those of the whole repository.
    pub fn clusters(&self) -> Vec<ClusterFolder> {
        let mut clusters = self.bootstrapped();
        let parents =
            BTreeSet::from_iter(clusters.keys().filter_map(|it| Some(it.parent()?.to_owned())));
        let mut others = self.tops(Path::new(""), true);
        if !clusters.is_empty() {
            others.retain(|it| {
                it.has_kustomizations && it.folder.parent().is_some_and(|it| parents.contains(it))
            });
        } else if others.iter().any(|it| it.has_kustomizations) {
            // The rest is most likely switched off.
            others.retain(|it| it.has_kustomizations);
        }
        for other in others {
            clusters.entry(other.folder.clone()).or_insert(other);
        }
        clusters.into_values().collect()
    }

    /// What the start folder holds, as if nothing were around it.
    pub fn tops_below_start(&self) -> Vec<ClusterFolder> {
        self.tops(&self.start, false)
    }

    fn bootstrapped(&self) -> BTreeMap<PathBuf, ClusterFolder> {
        let applies_itself = self.kustomizations.iter().filter(|(file, folder, object)| {
            let is_applied =
                || self.kustomizations.iter().any(|it| it.1 != *folder && file.starts_with(&it.1));
            file.starts_with(folder) && (object.name() == BOOTSTRAP_NAME || !is_applied())
        });
        let synced = self.objects.iter().filter_map(|object| {
            let path = match object.group() {
                OPERATOR if object.kind() == "FluxInstance" => object.get("spec.sync.path"),
                HELM => object.get("spec.values.instance.sync.path"),
                _ => return None,
            };
            let folder = path_in_source(path).ok().filter(|_| path.is_set())?;
            (self.repository.entry(&folder) == Entry::Folder).then_some((folder, path.origin()))
        });
        let all =
            applies_itself.map(|(_, folder, it)| (folder.clone(), it.get("spec.path").origin()));
        let cluster = |(folder, origin): (PathBuf, _)| {
            (
                folder.clone(),
                ClusterFolder { folder, is_bootstrapped: true, has_kustomizations: true, origin },
            )
        };
        synced.chain(all).map(cluster).collect()
    }

    /// The kustomizations and the folders of loose files below `root` that lead to a Kustomization
    /// or a HelmRelease, and that nothing there includes or, with `skips_applied`, applies.
    fn tops(&self, root: &Path, skips_applied: bool) -> Vec<ClusterFolder> {
        let declaring = self.reader.declaring.iter().filter_map(|file| {
            let path = self.reader.in_repository(&file.path)?;
            Some((path, (declares(file, KUSTOMIZE), file.number)))
                .filter(|it| it.1.0 || declares(file, HELM))
        });
        let declaring = BTreeMap::from_iter(declaring);
        if declaring.is_empty() {
            return Vec::new();
        }
        let includes = self.includes();
        let below_root = includes.iter().filter(|(folder, _)| folder.starts_with(root));
        let included = BTreeSet::from_iter(below_root.clone().flat_map(|(_, paths)| paths));
        let mut appliers = BTreeMap::<_, Vec<_>>::new();
        for (file, folder, object) in
            self.kustomizations.iter().filter(|it| skips_applied || it.0.starts_with(root))
        {
            let components =
                object.get("spec.components").items().filter_map(|it| inside(folder, it.text()?));
            components
                .chain([folder.clone()])
                .for_each(|it| appliers.entry(it).or_default().push(file));
        }
        let is_top = |path: &PathBuf| {
            let is_applied = |it: &Path| {
                appliers.get(it).is_some_and(|by| by.iter().any(|file| !file.starts_with(it)))
            };
            path.starts_with(root)
                && !included.contains(path)
                && !path.ancestors().take_while(|it| it.starts_with(root)).any(is_applied)
        };

        let mut tops = BTreeMap::<PathBuf, (bool, u32)>::new();
        for folder in below_root.map(|it| it.0).filter(|it| is_top(it)) {
            let reached =
                reached_from(folder, &includes).into_iter().filter_map(|it| declaring.get(it));
            tops.extend(reached.max().map(|it| (folder.clone(), *it)));
        }
        for (file, found) in declaring.iter().filter(|it| is_top(it.0)) {
            let mut folders = file.ancestors().skip(1).take_while(|it| it.starts_with(root));
            // A file beside a kustomization that does not list it is switched off.
            if !folders.any(|it| includes.contains_key(it)) {
                let entry = tops.entry(file.parent().unwrap_or(root).to_owned()).or_insert(*found);
                *entry = (*entry).max(*found);
            }
        }
        let is_scanned = |folder: &Path| {
            let is_scanning =
                |it: &Path| tops.get(it).is_some_and(|top| top.0) && !includes.contains_key(it);
            folder.ancestors().skip(1).any(is_scanning)
        };
        let tops = tops.iter().filter(|(folder, _)| !is_scanned(folder));
        Vec::from_iter(tops.map(|(folder, &(has_kustomizations, file))| ClusterFolder {
            folder: folder.clone(),
            is_bootstrapped: false,
            has_kustomizations,
            origin: Origin::new(file, 0),
        }))
    }

    /// For the folder of each kustomization that is no component, and of those that they name, what it names.
    fn includes(&self) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        let files = self.reader.listed.iter().filter(|path| is_kustomization(path));
        let folders =
            files.filter_map(|path| Some(self.reader.in_repository(path)?.parent()?.to_owned()));
        let named = |folder: PathBuf| {
            let file =
                self.reader.files.read(&kustomization_in(&self.repository, &folder)?).ok()?;
            let tree = file.parse(Dialect::V2).ok()?.into_iter().next()?;
            let root = Field::new(&tree, &self.reader.files);
            let items = ["resources", "bases", "components"]
                .into_iter()
                .flat_map(|key| root.get(key).items());
            let mut paths = Vec::from_iter(items.filter_map(|it| inside(&folder, it.text()?)));
            // A component includes itself, so that it is no top.
            paths.extend((root.get("kind").text() == Some("Component")).then(|| folder.clone()));
            Some((folder, paths))
        };
        folders.filter_map(named).collect()
    }
}

fn reached_from<'p>(
    folder: &'p PathBuf,
    includes: &'p BTreeMap<PathBuf, Vec<PathBuf>>,
) -> BTreeSet<&'p PathBuf> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![folder]);
    while let Some(path) = pending.pop() {
        pending.extend(includes.get(path).into_iter().flatten().filter(|it| reached.insert(*it)));
    }
    reached
}

/// Whether a file has an object of this group. One with a slip in its YAML counts, a template not.
fn declares(file: &File, group: &str) -> bool {
    let is_of_group = |tree: &Tree| {
        let version = tree.get("apiVersion").and_then(Tree::as_str).unwrap_or_default();
        version.strip_prefix(group).is_some_and(|rest| rest.starts_with('/'))
    };
    let text = || String::from_utf8_lossy(&file.text);
    match file.documents() {
        Ok(documents) => documents.iter().any(is_of_group),
        Err(_) => text().contains(&format!("apiVersion: {group}/")) && !text().contains("{{"),
    }
}

fn has_objects(file: &File) -> bool {
    let is_object =
        |tree: &Tree| tree.get("kind").is_some() && tree.get_path(["metadata", "name"]).is_some();
    let is_flux = || declares(file, HELM) || declares(file, KUSTOMIZE);
    file.documents().is_ok_and(|documents| documents.iter().all(is_object)) || is_flux()
}
