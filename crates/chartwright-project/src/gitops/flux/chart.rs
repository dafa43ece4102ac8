//! The chart of a HelmRelease: from `chart.spec`, or from the object that `chartRef` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::Values;
use chartwright::internal::ValuesInternals;
use chartwright_yaml::{Dialect, Tree};

use super::Unread;
use super::index::Declared;
use super::sources::{Resolver, path_in_source};
use crate::gitops::artifact::Entry;
use crate::gitops::kustomize::missing;
use crate::gitops::trees::merge;
use crate::gitops::{Artifact, Field, File, Files};
use crate::{ChartSource, Gap, Problem, Unknown};

#[derive(Default)]
pub(super) struct Chart {
    pub source: ChartSource,
    /// What takes the place of its `values.yaml`.
    pub defaults: Option<Values>,
    /// The files that say which chart it is.
    pub files: Vec<PathBuf>,
    pub gaps: Vec<Gap>,
    /// Whether Flux appends `+` and a digest, a commit or a number to its version.
    pub has_version_metadata: bool,
}

pub(super) fn read(resolver: &Resolver<'_>, release: &Declared) -> Result<Chart, Unread> {
    let (template, reference) = (release.get("spec.chart"), release.get("spec.chartRef"));
    if template.is_set() == reference.is_set() {
        let message = "a HelmRelease needs either `chart` or `chartRef`";
        return Err(reference.problem(message).into());
    }
    if template.is_set() {
        return of_spec(resolver, release, template.get("spec"));
    }
    reference.required("name")?;
    resolver.require_known(reference)?;
    let key = release.key_at(reference, "");
    let named = || resolver.index.source(&key).ok_or_else(|| resolver.absent(&key, reference));
    let mut chart = match reference.required("kind")? {
        "HelmChart" => of_spec(resolver, named()?, named()?.get("spec"))?,
        "OCIRepository" => {
            let source = ChartSource::artifact(resolver.oci_source(named()?)?);
            let source = resolver.reader.sources.chart(source);
            Chart { source, has_version_metadata: true, ..Chart::default() }
        }
        "ExternalArtifact" => {
            let source = resolver.source(release, reference, Path::new(""))?;
            let chart = copied(&source.artifact, reference, &resolver.reader.files)?;
            return Ok(Chart { files: [source.files, chart.files.clone()].concat(), ..chart });
        }
        other => {
            let message = format!(
                "`chartRef` names an OCIRepository, a HelmChart or an ExternalArtifact, not a {other}"
            );
            return Err(reference.get("kind").problem(message).into());
        }
    };
    chart.files.extend(named()?.files());
    Ok(chart)
}

/// `spec` is that of a HelmChart, or of the template for one.
fn of_spec(resolver: &Resolver<'_>, owner: &Declared, spec: Field<'_>) -> Result<Chart, Unread> {
    let (name, reference, reader) =
        (spec.required("chart")?, spec.get("sourceRef"), resolver.reader);
    resolver.require_known(spec)?;
    reference.required("name")?;
    if reference.required("kind")? != "HelmRepository" {
        let path = path_in_source(spec.get("chart"))?;
        let source = resolver.source(owner, reference, &path)?;
        let chart = Chart {
            source: in_artifact(&source.artifact, &path, spec.get("chart"))?,
            files: source.files,
            has_version_metadata: spec.get("reconcileStrategy").text() == Some("Revision"),
            ..Chart::default()
        };
        return Ok(with_values_files(chart, spec, &reader.files, |field| {
            let path = path_in_source(field)?;
            match source.artifact.entry(&path) {
                Entry::File(path) => Ok(reader.files.read(&path).ok()),
                Entry::Outside => {
                    Err(field.problem(format!("{} leads out of the repository", path.display())))
                }
                _ => Ok(None),
            }
        })?);
    }
    let key = owner.key_at(reference, "");
    let repository = resolver.index.source(&key).ok_or_else(|| resolver.absent(&key, reference))?;
    resolver.require_known(repository.get("spec.url"))?;
    let version = spec.get("version").to_text().filter(|it| !it.is_empty());
    let source = ChartSource {
        insecure: repository.get("spec.insecure").is_true(),
        ..ChartSource::in_repository(
            repository.root().required("spec.url")?,
            name,
            version.as_deref(),
        )
    };
    let mut chart = Chart {
        source: reader.sources.chart(source),
        files: repository.files(),
        ..Chart::default()
    };
    if values_files(spec).is_empty() {
        return Ok(chart);
    }
    let Ok(loaded) = reader.inputs.chart(&chart.source) else {
        chart.gaps.push(
            spec.get("valuesFiles")
                .gap(Unknown::Values, "these files are in a chart that could not be loaded"),
        );
        return Ok(chart);
    };
    Ok(with_values_files(chart, spec, &reader.files, |field| {
        let path = path_in_source(field)?;
        let file = loaded.file(&path.to_string_lossy());
        Ok(file.map(|file| reader.files.add(&Path::new(name).join(&path), file.bytes())))
    })?)
}

/// The folder or the archive at a path of a source.
fn in_artifact(artifact: &Artifact, path: &Path, by: Field<'_>) -> Result<ChartSource, Problem> {
    let written = by.text().unwrap_or("./");
    match (artifact.entry(path), artifact.entry(&path.join("Chart.yaml"))) {
        (Entry::File(archive), _) => Ok(ChartSource::folder(archive)),
        (_, Entry::File(file)) => {
            Ok(ChartSource::folder(crate::paths::openable(file.parent().unwrap_or(path))))
        }
        (Entry::Missing, _) => Err(missing(artifact, path, written, by)),
        (Entry::Outside, _) | (_, Entry::Outside) => {
            Err(by.problem(format!("{written} leads out of the repository")))
        }
        _ => Err(by.problem(format!("{written} has no Chart.yaml"))),
    }
}

/// The chart in a generated artifact, whose `values.yaml` may have been replaced or merged.
fn copied(artifact: &Artifact, by: Field<'_>, files: &Files) -> Result<Chart, Problem> {
    let folders = [PathBuf::new()].into_iter().chain(artifact.names(Path::new("")));
    let mut folders =
        folders.filter(|it| matches!(artifact.entry(&it.join("Chart.yaml")), Entry::File(_)));
    let folder = folders.next().ok_or_else(|| by.problem("this artifact has no chart in it"))?;
    let source = in_artifact(artifact, &folder, by)?;
    let layers = artifact.layers(&folder.join("values.yaml"));
    if layers.iter().all(|layer| layer.parent() == Some(&source.path)) {
        return Ok(Chart { source, ..Chart::default() });
    }
    let read = |path: &PathBuf| {
        files
            .read(path)
            .map_err(|error| by.problem(format!("cannot read {}: {error}", path.display())))
    };
    let read = layers.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    Ok(Chart {
        source,
        defaults: Some(defaults(&read, files)?),
        files: layers.to_vec(),
        ..Chart::default()
    })
}

fn values_files(spec: Field<'_>) -> Vec<Field<'_>> {
    let older = Some(spec.get("valuesFile")).filter(|it| it.is_set());
    older.into_iter().chain(spec.get("valuesFiles").items()).collect()
}

fn with_values_files(
    mut chart: Chart,
    spec: Field<'_>,
    files: &Files,
    read: impl Fn(Field<'_>) -> Result<Option<Arc<File>>, Problem>,
) -> Result<Chart, Problem> {
    let mut found = Vec::new();
    for field in values_files(spec) {
        match read(field)? {
            Some(file) => found.push(file),
            None if spec.get("ignoreMissingValuesFiles").is_true() => {}
            None => {
                let help = "paths start at the root of a git source, and in the chart for a HelmRepository";
                let message = format!("{} does not exist", field.text().unwrap_or_default());
                return Err(Problem { help: Some(help.into()), ..field.problem(message) });
            }
        }
    }
    chart.files.extend(found.iter().map(|file| file.path.clone()));
    chart.has_version_metadata |= !found.is_empty();
    chart.defaults = (!found.is_empty()).then(|| defaults(&found, files)).transpose()?;
    Ok(chart)
}

fn defaults(layers: &[Arc<File>], files: &Files) -> Result<Values, Problem> {
    let mut merged = Tree::empty_map();
    for file in layers {
        if let Some(tree) = file.parse(Dialect::V2)?.first() {
            merge(&mut merged, Field::new(tree, files).values_tree()?);
        }
    }
    Ok(files.values(merged)?.into_defaults())
}
