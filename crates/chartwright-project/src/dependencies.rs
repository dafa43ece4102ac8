//! Loads a chart with the dependencies that its `charts/` lacks, and writes nothing there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::internal::semver::{Constraint, Version};
use chartwright::internal::{ChartFolder, LoaderInternals, real_path};
use chartwright::{Chart, Dependency, Loader};
use chartwright_yaml::{Document, Position};

use crate::paths::{openable, tidy};
use crate::{Bounds, Failure, Inputs, Place, Problem};

/// Charts that use each other many times over would else multiply without end.
const MOST_DEPENDENCIES: usize = 500;

/// Loads the folder at `path`. A `file://` dependency is read where it is, within `bounds`, and any
/// other comes from [`Inputs::dependency`].
pub fn load_with_dependencies(
    path: &Path,
    loader: &Loader,
    bounds: Option<&Bounds>,
    inputs: &impl Inputs,
) -> Result<Chart, Failure> {
    let chart = loader.load(path).map_err(failure)?;
    if chart.check_dependencies().is_ok() || !path.is_dir() {
        return Ok(chart);
    }
    let mut resolver = Resolver { bounds, inputs, parents: Vec::new(), count: 0 };
    resolver.complete(loader, path, &chart)?.load(path).map_err(failure)
}

struct Resolver<'a, I> {
    bounds: Option<&'a Bounds>,
    inputs: &'a I,
    /// The real paths of the charts whose dependencies are being resolved.
    parents: Vec<PathBuf>,
    count: usize,
}

impl<I: Inputs> Resolver<'_, I> {
    /// `loader`, with what the chart that it loaded from `path` lacks.
    fn complete(&mut self, loader: &Loader, path: &Path, chart: &Chart) -> Result<Loader, Failure> {
        let folder = ChartFolder::new(loader, path).map_err(failure)?;
        let present: HashSet<_> = chart.subcharts().map(|it| it.name().to_owned()).collect();
        let (mut complete, mut added) = (loader.clone(), HashSet::new());
        self.parents.push(real_path(path));
        for (index, dependency) in chart.metadata().dependencies.iter().enumerate() {
            // One without a repository is kept in `charts/` by hand. Rendering says that it is gone.
            if present.contains(&dependency.name) || dependency.repository.is_empty() {
                continue;
            }
            let at_its_line = |reason: String| -> Failure {
                let message =
                    format!("the dependency `{}` cannot be loaded: {reason}", dependency.name);
                Arc::new(Problem { place: place(chart, index), message, help: None })
            };
            self.count += 1;
            if self.count > MOST_DEPENDENCIES {
                return Err(at_its_line(format!("there are more than {MOST_DEPENDENCIES} in all")));
            }
            let (own_loader, source) = match dependency.repository.strip_prefix("file://") {
                Some(local) => {
                    let local = openable(&tidy(&path.join(local))).to_owned();
                    (self.local(&folder, &local, dependency, &at_its_line)?, local)
                }
                None => {
                    let fetched = self.inputs.dependency(path, dependency);
                    let fetched = fetched.map_err(|error| at_its_line(error.to_string()))?;
                    // Findings name the place where `dependency build` would put it.
                    let shown = tidy(&path.join("charts").join(&fetched.file_name));
                    (loader.clone().label(shown.display().to_string()), fetched.archive)
                }
            };
            // Several aliases share one chart.
            if added.insert(source.clone()) {
                complete = complete.dependency(own_loader, source);
            }
        }
        self.parents.pop();
        Ok(complete)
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
