//! Loads a chart with the dependencies that its `charts/` lacks, and writes nothing there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::internal::semver::{Constraint, Version};
use chartwright::internal::{ChartFolder, LoaderInternals, Overlay, real_path};
use chartwright::{Chart, Dependency, Loader};
use chartwright_template::threads;
use chartwright_yaml::{Document, Position};

use crate::paths::{openable, tidy};
use crate::{Bounds, Failure, Inputs, Place, Problem};

/// Charts that use each other many times over would else multiply without end.
const MOST_DEPENDENCIES: usize = 500;
const PARALLEL_DOWNLOADS: usize = 8;
const LOCAL: &str = "file://";

/// Loads the folder at `path`. A `file://` dependency is read where it is, within `bounds`, and any
/// other comes from [`Inputs::dependency`].
pub fn load_with_dependencies(
    path: &Path,
    loader: &Loader,
    bounds: Option<&Bounds>,
    inputs: &dyn Inputs,
) -> Result<Chart, Failure> {
    let chart = loader.load(path).map_err(failure)?;
    if chart.check_dependencies().is_ok() || !path.is_dir() {
        return Ok(chart);
    }
    let mut resolver = Resolver { bounds, inputs, parents: Vec::new(), count: 0 };
    resolver.complete(loader, path, &chart)?.load(path).map_err(failure)
}

struct Resolver<'a> {
    bounds: Option<&'a Bounds>,
    inputs: &'a dyn Inputs,
    /// The real paths of the charts whose dependencies are being resolved.
    parents: Vec<PathBuf>,
    count: usize,
}

impl Resolver<'_> {
    /// `loader`, with what the chart that it loaded from `path` lacks.
    fn complete(&mut self, loader: &Loader, path: &Path, chart: &Chart) -> Result<Loader, Failure> {
        let folder = ChartFolder::new(loader, path).map_err(failure)?;
        let present: HashSet<_> = chart.subcharts().map(|it| it.name().to_owned()).collect();
        // One without a repository is kept in `charts/` by hand. Rendering says that it is gone.
        let listed = chart.metadata().dependencies.iter().enumerate();
        let missing =
            listed.filter(|(_, it)| !present.contains(&it.name) && !it.repository.is_empty());
        let (local, remote): (Vec<_>, Vec<_>) =
            missing.partition(|(_, it)| it.repository.starts_with(LOCAL));
        self.count += local.len() + remote.len();
        if self.count > MOST_DEPENDENCIES {
            let message =
                format!("{} is among more than {MOST_DEPENDENCIES} dependencies", path.display());
            return Err(Arc::new(Problem { place: place(chart, 0), message, help: None }));
        }
        let mut complete = loader.clone().overlay(self.fetched(path, chart, &remote)?);
        let mut added = HashSet::new();
        self.parents.push(real_path(path));
        for (index, dependency) in local {
            let source =
                openable(&tidy(&path.join(&dependency.repository[LOCAL.len()..]))).to_owned();
            let at_its_line =
                |reason: String| unloadable(chart, index, &[&dependency.name], &reason);
            let own_loader = self.local(&folder, &source, dependency, &at_its_line)?;
            // Several aliases share one chart.
            if added.insert(source.clone()) {
                complete = complete.dependency(own_loader, source);
            }
        }
        self.parents.pop();
        Ok(complete)
    }

    /// The unsaved texts, and each archive at the path that `dependency build` would give it.
    fn fetched(
        &self,
        path: &Path,
        chart: &Chart,
        wanted: &[(usize, &Dependency)],
    ) -> Result<Overlay, Failure> {
        let (inputs, mut failures) = (self.inputs, Vec::new());
        let fetch = |at: usize| inputs.dependency(path, wanted[at].1);
        let archives = threads::map_until(PARALLEL_DOWNLOADS, wanted.len(), fetch, |_| false);
        let mut overlay = inputs.overlay();
        for (&(index, dependency), archive) in wanted.iter().zip(archives) {
            match archive {
                Ok(it) => overlay.insert(&path.join("charts").join(it.file_name), it.bytes),
                Err(failure) => failures.push((index, dependency, failure)),
            }
        }
        let Some((index, _, reason)) = failures.first() else { return Ok(overlay) };
        let names = failures.iter().map(|(_, it, _)| format!("{} {}", it.name, it.version));
        Err(unloadable(chart, *index, &Vec::from_iter(names), &reason.to_string()))
    }

    fn local(
        &mut self,
        parent: &ChartFolder,
        path: &Path,
        dependency: &Dependency,
        at_its_line: &dyn Fn(String) -> Failure,
    ) -> Result<Loader, Failure> {
        self.bounds.map_or(Ok(()), |bounds| bounds.check(path)).map_err(at_its_line)?;
        let shown = path.display();
        if self.parents.contains(&real_path(path)) {
            return Err(at_its_line(format!("{shown} would be a dependency of itself")));
        }
        let loader = parent.dependency_loader(path);
        let loader = loader.map_err(|error| at_its_line(error.message().to_owned()))?;
        let loader = loader.label(shown.to_string());
        let chart = loader.load(path).map_err(|error| match error.location() {
            Some(_) => failure(error),
            None => at_its_line(error.message().to_owned()),
        })?;
        let (name, version, wanted) =
            (chart.name(), &chart.metadata().version, &dependency.version);
        if name != dependency.name {
            return Err(at_its_line(format!("the chart in {shown} is named `{name}`")));
        }
        let is_allowed =
            || Some(Constraint::parse(wanted).ok()?.matches(&Version::parse(version).ok()?));
        if is_allowed() != Some(true) {
            let reason =
                format!("{shown} is at version {version}, which does not match {wanted:?}");
            return Err(at_its_line(reason));
        }
        if path.is_dir() { self.complete(&loader, path, &chart) } else { Ok(loader) }
    }
}

/// `index` and `reason` are those of the first of `names`.
fn unloadable(chart: &Chart, index: usize, names: &[impl AsRef<str>], reason: &str) -> Failure {
    let mut quoted = names.iter().map(|name| format!("`{}`", name.as_ref()));
    let message =
        format!("the dependency {} cannot be loaded: {reason}", quoted.next().unwrap_or_default());
    let others = Vec::from_iter(quoted).join(", ");
    let help = (!others.is_empty()).then(|| format!("these are missing too: {others}"));
    Arc::new(Problem { place: place(chart, index), message, help })
}

/// Where the dependency with this index is listed.
fn place(chart: &Chart, index: usize) -> Option<Place> {
    ["requirements.yaml", "Chart.yaml"].into_iter().find_map(|name| {
        let file = chart.file(name)?;
        let document = Document::parse(file.bytes()).ok()?;
        let item = document.root().get("dependencies")?.items().nth(index)?;
        let Position { line, column, .. } =
            Position::of(document.source().as_bytes(), item.offset());
        Some(Place { file: file.path().into(), line, column })
    })
}

fn failure(error: chartwright::Error) -> Failure {
    Arc::new(error)
}
