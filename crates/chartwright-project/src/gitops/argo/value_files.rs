//! The files that a Helm source names in `valueFiles` and `fileParameters`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::Values;
use chartwright_yaml::secrets::mask_url;
use chartwright_yaml::spelling::nearest;

use super::application::Source;
use super::listing::{from_root, glob};
use super::variables::Variables;
use super::{Argo, Stop};
use crate::gitops::kustomize::missing;
use crate::gitops::{Artifact, Field};
use crate::sources::Tree;
use crate::{Problem, ReleaseSpec, Unknown, ValuesLayer};

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Where a path leads.
enum Located {
    /// With the repository that it is in.
    Disk(Tree, PathBuf),
    /// A file of a chart that is no folder.
    InChart(String),
}

impl Argo<'_> {
    /// Adds one entry of `valueFiles`. A file that is named again keeps its first position.
    pub(super) fn add_value_file(
        &self,
        source: Source<'_>,
        field: Field<'_>,
        variables: &Variables,
        release: &mut ReleaseSpec,
    ) -> Result<(), Stop> {
        let written = field.text().ok_or_else(|| field.problem("a value file must be a path"))?;
        // A report would show what a stranger's URL answers with.
        if written.contains("://") {
            let message =
                format!("the values of {} are not known: it is not read", mask_url(written));
            release.gaps.push(field.gap(Unknown::Values, message));
            return Ok(());
        }
        let may_miss = source.field.get("helm.ignoreMissingValueFiles").is_true();
        match self.locate(source, field, variables)? {
            Located::Disk(tree, path) => {
                let paths = self.matching_files(&tree, &path, field)?;
                if paths.is_empty() && !may_miss {
                    return Err(absent(&tree, &path, field).into());
                }
                // Its creation or removal is a change too.
                release.declared_in.extend(paths.is_empty().then_some(path));
                for path in paths {
                    if !release.values_files().any(|known| known == path) {
                        release.values.push(ValuesLayer::File(path).into());
                    }
                }
            }
            // These are the chart's defaults, and no values of the user's.
            Located::InChart(name) if name == "values.yaml" && release.values.is_empty() => {}
            Located::InChart(name) => {
                if self.add_files_of_chart(&name, field, release)? == Some(0) && !may_miss {
                    return Err(absent_from_chart(&name, field).into());
                }
            }
        }
        Ok(())
    }

    /// How many files match, unless the chart cannot be loaded. Its check reports that.
    fn add_files_of_chart(
        &self,
        pattern: &str,
        field: Field<'_>,
        release: &mut ReleaseSpec,
    ) -> Result<Option<usize>, Problem> {
        let Ok(chart) = self.reader.inputs.chart(&release.chart) else { return Ok(None) };
        let mut files = Vec::from_iter(chart.file(pattern));
        if files.is_empty() && pattern.contains(WILDCARDS) {
            let glob = glob(pattern, true, field)?;
            files.extend(chart.files().filter(|file| glob.is_match(file.name())));
            files.sort_by_key(|file| file.name());
        }
        for file in &files {
            let values = Values::new().yaml(file.path(), file.bytes());
            let values = values.map_err(|error| field.problem(error.message()))?;
            release.values.push(ValuesLayer::Inline(values).into());
        }
        Ok(Some(files.len()))
    }

    /// The content of a file parameter, unless it is in a chart that cannot be loaded.
    pub(super) fn file_content(
        &self,
        source: Source<'_>,
        field: Field<'_>,
        variables: &Variables,
        release: &mut ReleaseSpec,
    ) -> Result<Option<Arc<[u8]>>, Stop> {
        match self.locate(source, field, variables)? {
            Located::Disk(tree, path) => {
                let content = self.reader.inputs.overlay().read(&path);
                let content = content.map_err(|_| absent(&tree, &path, field))?;
                release.declared_in.push(path);
                Ok(Some(content.into()))
            }
            Located::InChart(name) => {
                let Ok(chart) = self.reader.inputs.chart(&release.chart) else { return Ok(None) };
                let file = chart.file(&name).ok_or_else(|| absent_from_chart(&name, field))?;
                Ok(Some(file.bytes().into()))
            }
        }
    }

    fn locate(
        &self,
        source: Source<'_>,
        field: Field<'_>,
        variables: &Variables,
    ) -> Result<Located, Stop> {
        let written = field.text().unwrap_or_default();
        let within = |tree: &Tree, base: &Path, path: &str| {
            let path = tree.join(base, &variables.expand(path));
            let path = path.map_err(|error| field.problem(error.to_string()))?;
            Ok(Located::Disk(tree.clone(), path))
        };
        let (first, rest) = written.split_once('/').unwrap_or((written, ""));
        let sources = Vec::from_iter(source.application.object.get("spec.sources").items());
        // Beside a single `source`, any `$name` is a variable.
        let is_ref = |name: &&str| {
            !sources.is_empty() && !name.contains("ARGOCD_") && !name.starts_with('{')
        };
        if let Some(name) = first.strip_prefix('$').filter(is_ref) {
            let named = referenced(&sources, name, field)?;
            let tree = self.git_tree(named.get("repoURL"), named.get("targetRevision"))?;
            return within(&tree, &tree.path, rest);
        }
        match source.folder {
            Some((tree, folder)) => within(tree, folder, written),
            None if written.split('/').any(|name| name == "..") => {
                Err(outside_chart(format!("{written} leaves the chart"), field).into())
            }
            None => {
                let name = variables.expand(written);
                Ok(Located::InChart(name.trim_start_matches("./").trim_start_matches('/').into()))
            }
        }
    }

    /// The file at `path`, or those that it matches as a pattern.
    fn matching_files(
        &self,
        tree: &Tree,
        path: &Path,
        field: Field<'_>,
    ) -> Result<Vec<PathBuf>, Problem> {
        let pattern = from_root(&tree.path, path);
        if path.is_file() || !pattern.contains(WILDCARDS) {
            return Ok(Vec::from_iter(path.is_file().then(|| path.to_owned())));
        }
        let (glob, listing) = (glob(&pattern, true, field)?, self.listings.of(tree));
        let paths =
            listing.iter().filter(|it| glob.is_match(it)).map(|it| tree.join(&tree.path, it));
        paths.collect::<Result<_, _>>().map_err(|error| field.problem(error.to_string()))
    }
}

/// The source with `ref: name`.
fn referenced<'o>(sources: &[Field<'o>], name: &str, by: Field<'_>) -> Result<Field<'o>, Problem> {
    match sources.iter().find(|it| it.get("ref").text() == Some(name)) {
        Some(named) if named.get("chart").text().is_some() => {
            Err(named.get("ref").problem("a source with a `chart` cannot supply value files"))
        }
        Some(named) => Ok(*named),
        None => {
            let meant = nearest(name, sources.iter().filter_map(|it| it.get("ref").text()));
            let help = meant.map(|name| format!("did you mean `${name}`?"));
            Err(Problem { help, ..by.problem(format!("no source has `ref: {name}`")) })
        }
    }
}

fn absent(tree: &Tree, path: &Path, field: Field<'_>) -> Problem {
    let inside = from_root(&tree.path, path);
    missing(&Artifact::folder(&tree.path), Path::new(&inside), &inside, field)
}

fn absent_from_chart(name: &str, field: Field<'_>) -> Problem {
    outside_chart(format!("the chart has no file {name}"), field)
}

fn outside_chart(message: String, field: Field<'_>) -> Problem {
    let help = "this path starts in the chart; for a file of a git repository, list both under \
        `sources`, that one with `ref: values`, and write `$values/PATH`";
    Problem { help: Some(help.into()), ..field.problem(message) }
}
