//! The Applications that a folder starts from: in plain files, in kustomizations that no other
//! includes, and in charts that somebody installs by hand.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright_yaml::{Dialect, Tree};
use rayon::prelude::*;

use super::application::sources_of;
use super::graph::Graph;
use super::rendered::mentions_applications;
use super::{Argo, Declared, Stop};
use crate::gitops::kustomize::{FILE_NAMES, Request};
use crate::gitops::trees::each_node;
use crate::gitops::{Artifact, Field, File, Object};
use crate::paths::{absolute, openable, tidy};
use crate::{ChartSource, Found, Gap, Problem, ReleaseSpec, Unknown};

/// A file or a folder, and what it declares.
pub(super) struct Entry {
    pub path: PathBuf,
    pub declared: Vec<Declared>,
}

/// The files below the reader's folder that may lead to Applications.
#[derive(Default)]
pub(super) struct Candidates {
    manifests: Vec<PathBuf>,
    kustomizations: Vec<PathBuf>,
    charts: Vec<PathBuf>,
}

impl Argo<'_> {
    pub(super) fn candidates(&self) -> Candidates {
        let mut candidates = Candidates::default();
        let start = absolute(self.reader.start);
        let is_whole = absolute(&self.reader.settings.root).starts_with(&start);
        for path in self
            .reader
            .listed
            .iter()
            .filter(|it| is_whole || absolute(it).starts_with(&start))
            .cloned()
        {
            let name = path.file_name().and_then(|it| it.to_str()).unwrap_or_default();
            if name == "Chart.yaml" {
                candidates.charts.extend(path.parent().map(Path::to_owned));
            } else if FILE_NAMES.contains(&name) && self.reader.inputs.may_run_programs() {
                candidates.kustomizations.push(path);
            } else if [".yaml", ".yml"].iter().any(|it| name.ends_with(it)) {
                candidates.manifests.push(path);
            }
        }
        candidates
    }

    pub(super) fn entries(&self, candidates: &Candidates, found: &mut Found) -> Vec<Entry> {
        let Some(declaring) = self.declaring_files() else { return Vec::new() };
        let mut references = HashMap::new();
        let reached = Vec::from_iter(
            candidates.kustomizations.iter().map(|file| self.reached_from(file, &mut references)),
        );
        let included: HashSet<_> = reached.iter().flatten().collect();
        let (mut tops, mut listing_folders) = (Vec::new(), HashSet::new());
        for (file, reached) in candidates.kustomizations.iter().zip(&reached) {
            let mut listed =
                reached.iter().filter(|it| declaring.contains(it.as_path())).peekable();
            if listed.peek().is_some() && !included.contains(file) {
                tops.push(file);
            }
            listing_folders.extend(
                listed.filter_map(|it| it.parent()).filter(|it| Some(*it) == file.parent()),
            );
        }
        // A file that the kustomization beside it leaves out has been switched off.
        let plain = candidates.manifests.iter().filter(|path| {
            declaring.contains(path.as_path())
                && !included.contains(path)
                && !path.parent().is_some_and(|folder| listing_folders.contains(folder))
        });
        let built = Vec::from_par_iter(tops.par_iter().map(|file| self.built_entry(file)));
        let mut entries = Vec::new();
        let built = built.into_iter().map(|entry| entry.map_err(Stop::from));
        for entry in plain.map(|path| self.plain_entry(path)).chain(built) {
            match entry {
                Ok(entry) => entries.push(entry),
                Err(Stop::Problem(problem)) => found.problems.push(problem),
                Err(Stop::Gap(gap)) => found.gaps.push(gap),
            }
        }
        for entry in &mut entries {
            // Anything less is a patch, or a piece for a script to complete.
            entry.declared.retain(|it| {
                it.object.get("spec.destination").is_set()
                    || it.object.get("spec.generators").is_set()
            });
        }
        entries
    }

    /// A chart that no Application uses is followed, with its defaults, if those point here.
    pub(super) fn root_charts(&self, candidates: &Candidates, graph: &Graph) -> Vec<Entry> {
        let used: HashSet<_> = graph.folders().map(|folder| tidy(folder)).collect();
        let unused = candidates.charts.par_iter().filter(|folder| !used.contains(*folder));
        let entry = |folder: &PathBuf| {
            let name = absolute(folder).file_name()?.to_string_lossy().to_lowercase();
            let mut release = ReleaseSpec::new(name, ChartSource::folder(openable(folder)));
            release.namespace = Some("argocd".into());
            let declared =
                self.chart_mentions_applications(folder).then(|| self.rendered(&release))?;
            let points_here = |it: &Declared| {
                let spec = it.object.get(if it.is_set() { "spec.template.spec" } else { "spec" });
                let mut urls =
                    sources_of(spec).into_iter().filter_map(|it| it.get("repoURL").text());
                urls.any(|url| self.reader.sources.is_own(url))
            };
            declared.iter().any(points_here).then(|| Entry { path: folder.clone(), declared })
        };
        unused.filter_map(entry).collect()
    }

    fn declaring_files(&self) -> Option<HashSet<&Path>> {
        let files = self.reader.declaring.iter().filter(|file| mentions_applications(&file.text));
        Some(HashSet::from_iter(files.map(|file| file.path.as_path()))).filter(|it| !it.is_empty())
    }

    fn plain_entry(&self, path: &Path) -> Result<Entry, Stop> {
        let files = &self.reader.files;
        let file = files.read(path).map_err(|error| {
            Problem::general(format!("cannot read {}: {error}", path.display()))
        })?;
        let objects = match Object::all_in(&file, files) {
            Err(_) if path.ancestors().any(is_templates_of_chart) => Vec::new(),
            Err(problem) if is_for_another_tool(&file) => {
                let message =
                    "this file is not checked: it is no YAML, and may be another tool's template";
                let (place, unknown) = (problem.place, Unknown::Releases);
                return Err(Gap { place, message: message.into(), unknown }.into());
            }
            objects => objects?,
        };
        Ok(Entry { path: path.to_owned(), declared: Declared::among(&objects, &Arc::default()) })
    }

    fn built_entry(&self, file: &Path) -> Result<Entry, Problem> {
        let (reader, path) = (self.reader, file.parent().unwrap_or(file).to_owned());
        let tree = self.kustomization(file).unwrap_or_default();
        let (asked_at, root) = (Field::new(&tree, &reader.files), &reader.settings.repository);
        let folder = absolute(&path).strip_prefix(absolute(root)).map(Path::to_owned);
        let is_component = asked_at.get("kind").text() == Some("Component");
        let Some(folder) = folder.ok().filter(|_| !is_component) else {
            return Ok(Entry { path, declared: Vec::new() });
        };
        let (artifact, changes) = (&Artifact::folder(root), Tree::empty_map());
        let request =
            Request { artifact, folder: &folder, resources: Vec::new(), changes, asked_at };
        let built = reader.kustomize.build(request, &reader.files)?;
        Ok(Entry { path, declared: Declared::among(&built.objects, &built.shared.into()) })
    }

    fn kustomization(&self, file: &Path) -> Option<Tree> {
        self.reader.settings.bounds.check(file).ok()?;
        self.reader.files.read(file).ok()?.parse(Dialect::V2).ok()?.into_iter().next()
    }

    /// The files that a kustomization names, directly or through others.
    fn reached_from(
        &self,
        file: &Path,
        known: &mut HashMap<PathBuf, Vec<PathBuf>>,
    ) -> HashSet<PathBuf> {
        let (mut reached, mut pending) = (HashSet::new(), vec![file.to_owned()]);
        while let Some(file) = pending.pop() {
            for named in known.entry(file).or_insert_with_key(|file| self.named_in(file)) {
                if reached.insert(named.clone()) && FILE_NAMES.iter().any(|it| named.ends_with(it))
                {
                    pending.push(named.clone());
                }
            }
        }
        reached
    }

    /// A folder stands for its kustomization file.
    fn named_in(&self, file: &Path) -> Vec<PathBuf> {
        let (folder, mut named) = (file.parent().unwrap_or(file), Vec::new());
        let mut tree = self.kustomization(file).unwrap_or_default();
        for key in ["resources", "bases", "components", "patches", "patchesStrategicMerge"] {
            let Some(list) = tree.get_mut(key) else { continue };
            each_node(list, |node| {
                let Some(path) = node.as_str().map(|it| tidy(&folder.join(it))) else { return };
                let mut files = FILE_NAMES.iter().map(|name| path.join(name)).chain([path.clone()]);
                named.extend(files.find(|it| it.is_file() && it != file));
            });
        }
        named
    }
}

fn is_templates_of_chart(folder: &Path) -> bool {
    folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file()
}

/// An ApplicationSet has `{{` tags of its own.
fn is_for_another_tool(file: &File) -> bool {
    let text = String::from_utf8_lossy(&file.text);
    let has_other_marks = ["{%", "%{", ".Values"].iter().any(|mark| text.contains(mark));
    file.is_template() && (has_other_marks || !text.contains("ApplicationSet"))
}
