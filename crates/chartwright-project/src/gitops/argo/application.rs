//! The sources of an Application, and which tool Argo CD takes for each.

use std::path::{Path, PathBuf};

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::spelling::nearest;
use chartwright_yaml::{Dialect, Tree as Data};

use super::helm::HELM_KEYS;
use super::listing::from_root;
use super::{Argo, Declared, Expansion, Stop, merge_patch};
use crate::gitops::kustomize::{FILE_NAMES, missing};
use crate::gitops::{Artifact, Field};
use crate::sources::{GitRevision, GitSource, OciSource, Tree};
use crate::{ChartSource, Problem, Unknown};

const SOURCE_KEYS: [&str; 10] = [
    "chart",
    "directory",
    "helm",
    "kustomize",
    "name",
    "path",
    "plugin",
    "ref",
    "repoURL",
    "targetRevision",
];

/// One source of an Application.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub application: &'a Declared,
    pub field: Field<'a>,
    /// Its repository and its folder there, unless it is a chart from a chart repository.
    pub folder: Option<(&'a Tree, &'a Path)>,
}

/// `sources` supersedes `source`.
pub(super) fn sources_of(spec: Field<'_>) -> Vec<Field<'_>> {
    let several = Vec::from_iter(spec.get("sources").items());
    if several.is_empty() {
        Vec::from_iter(Some(spec.get("source")).filter(|it| it.is_set()))
    } else {
        several
    }
}

/// Refuses a key that is nearly one of `known`. Any other may be that of a newer Argo CD.
pub(super) fn check_keys(map: Field<'_>, known: &[&str]) -> Result<(), Problem> {
    for (key, field) in map.entries().filter(|(key, _)| !known.contains(key)) {
        if let Some(meant) = nearest(key, known.iter().copied()) {
            let help = Some(format!("did you mean `{meant}`?"));
            return Err(Problem {
                help,
                ..field.problem(format!("Argo CD knows no field `{key}`"))
            });
        }
    }
    Ok(())
}

/// The API server refuses a number or a boolean where an Application has text.
pub(super) fn require_text<'o>(field: Field<'o>, name: &str) -> Result<&'o str, Problem> {
    let Some(tree) = field.tree() else { return Ok("") };
    tree.as_str().ok_or_else(|| Problem {
        help: Some("put it in quotes".into()),
        ..field.problem(format!("{name} must be text, not {}", tree.describe()))
    })
}

fn check_source(source: Field<'_>) -> Result<(), Problem> {
    if let Some((key, field)) = source.entries().find(|(key, _)| HELM_KEYS.contains(key)) {
        let help = match key {
            "version" => "a chart's version is its `targetRevision`",
            _ => "move it into `helm`",
        };
        let message = format!("Argo CD knows no field `{key}` in a source");
        return Err(Problem { help: Some(help.into()), ..field.problem(message) });
    }
    check_keys(source, &SOURCE_KEYS)?;
    require_text(source.get("targetRevision"), "`targetRevision`").map(drop)
}

/// The tool that a source asks for. Argo CD drops a block that says nothing.
fn named_tool(source: Field<'_>) -> Result<Option<&'static str>, Problem> {
    let is_blank = |it: &Data| {
        it.as_bool() == Some(false) || it.as_str() == Some("") || *it == Data::empty_map()
    };
    let is_named = |tool: &&str| {
        let block = source.get(tool);
        *tool == "plugin" && block.is_set()
            || block.entries().any(|(_, it)| it.tree().is_some_and(|it| !is_blank(it)))
    };
    let mut named = ["helm", "kustomize", "directory", "plugin"].into_iter().filter(is_named);
    match (named.next(), named.next()) {
        (Some(one), Some(other)) => Err(source
            .get(other)
            .problem(format!("a source cannot have both `{one}` and `{other}`"))),
        (tool, _) => Ok(tool),
    }
}

impl Argo<'_> {
    /// To be called for all Applications of a level before any is expanded, so that their order
    /// does not decide which URLs name this repository.
    pub(super) fn recognise_sources(&self, declared: &Declared) {
        let adopt = |url: Field<'_>, path: &str| {
            url.text().into_iter().for_each(|url| self.reader.sources.adopt_if_copy(url, path));
        };
        let sources = sources_of(declared.object.get("spec"));
        for source in sources.iter().filter(|it| it.get("chart").text().is_none()) {
            adopt(source.get("repoURL"), source.get("path").text().unwrap_or_default());
            let Some(name) = source.get("ref").text().map(|name| format!("${name}/")) else {
                continue;
            };
            let files = sources.iter().flat_map(|it| it.get("helm.valueFiles").items());
            let paths = files.filter_map(|file| file.text()?.strip_prefix(&name));
            paths.for_each(|path| adopt(source.get("repoURL"), path));
        }
    }

    /// A source that fails does not stop the others.
    pub(super) fn application(&self, application: &Declared) -> Expansion {
        let (spec, mut expansion) = (application.object.get("spec"), Expansion::default());
        let mut sources = sources_of(spec);
        if sources.is_empty() {
            let dry = spec.get("sourceHydrator.drySource");
            let dry = dry
                .tree()
                .map(|_| dry)
                .ok_or_else(|| spec.problem("`source` or `sources` is missing"));
            sources.extend(expansion.attempt(dry));
        }
        let mut parts = Vec::from_iter(sources.into_iter().map(|field| {
            let mut part = Expansion::default();
            let result = self.source(application, field, &mut part);
            part.attempt(result);
            part
        }));
        self.drop_duplicates(&application.object, &mut parts);
        parts.into_iter().for_each(|part| expansion.extend(part));
        expansion
    }

    fn source(
        &self,
        application: &Declared,
        field: Field<'_>,
        out: &mut Expansion,
    ) -> Result<(), Stop> {
        check_source(field)?;
        let (url, path) = (field.required("repoURL")?, field.get("path"));
        for part in ["repoURL", "targetRevision", "chart", "path"].map(|key| field.get(key)) {
            if part.text().is_some_and(|it| it.contains("${") || it.starts_with('<')) {
                let message = format!(
                    "{} is not checked: this is filled in by another tool",
                    application.object
                );
                return Err(part.gap(Unknown::Releases, message).into());
            }
        }
        let remote = Source { application, field, folder: None };
        if let Some(chart) = self.remote_chart(url, field)? {
            return self.helm(remote, self.reader.sources.chart(chart), out);
        }
        let Some(written) = path.to_text().filter(|it| !it.is_empty()) else {
            let is_one_of_several = application.object.get("spec.sources").is_set();
            return match is_one_of_several || field.get("ref").is_set() {
                true => Ok(()),
                false => Err(field.problem("a source needs a `path` or a `chart`").into()),
            };
        };
        let tree = self.git_tree(field.get("repoURL"), field.get("targetRevision"))?;
        out.found.gaps.extend(tree.missing_revision.iter().map(|revision| {
            let message =
                format!("this clone has no {revision}, so the files are checked as they are now");
            field.get("targetRevision").gap(Unknown::Revision, message)
        }));
        if written.starts_with('/') {
            return Err(path.problem("Argo CD refuses a `path` that starts with a slash").into());
        }
        let folder =
            tree.join(&tree.path, &written).map_err(|error| path.problem(error.to_string()))?;
        if !folder.is_dir() {
            let inside = PathBuf::from(from_root(&tree.path, &folder));
            return Err(match folder.exists() {
                true => path.problem(format!("{written} is no folder")),
                false => missing(&Artifact::folder(&tree.path), &inside, &written, path),
            }
            .into());
        }
        let (patched, read) = self.with_overrides(application, field, &tree, &folder)?;
        let application = &Declared {
            read: [&application.read[..], &read].concat().into(),
            ..application.clone()
        };
        let field = Field::new(&patched, &self.reader.files);
        self.folder(
            Source { application, field, folder: Some((&tree, &folder)) },
            &tree,
            &folder,
            out,
        )?;
        out.folders.extend(tree.is_own.then_some(folder));
        Ok(())
    }

    fn folder(
        &self,
        source: Source<'_>,
        tree: &Tree,
        folder: &Path,
        out: &mut Expansion,
    ) -> Result<(), Stop> {
        let has = |name: &str| folder.join(name).is_file();
        let detected = || match FILE_NAMES.into_iter().any(has) {
            true => "kustomize",
            false if has("Chart.yaml") => "helm",
            false => "directory",
        };
        match named_tool(source.field)?.unwrap_or_else(detected) {
            "helm" => self.helm(source, ChartSource::folder(folder), out),
            "kustomize" => self.kustomized(source, tree, folder, out),
            "directory" => self.directory(source, tree, folder, out),
            _ => {
                let application = &source.application.object;
                let message = format!("what the plugin of {application} generates is not checked");
                Err(source.field.get("plugin").gap(Unknown::Releases, message).into())
            }
        }
    }

    /// A URL without a scheme names a registry.
    fn remote_chart(&self, url: &str, source: Field<'_>) -> Result<Option<ChartSource>, Stop> {
        let version =
            source.get("targetRevision").to_text().filter(|it| !it.is_empty() && it != "HEAD");
        let (name, url) = (source.get("chart").text(), url.trim_end_matches('/'));
        let artifact =
            || ChartSource::artifact(OciSource::versioned(url, version.as_deref().unwrap_or("*")));
        Ok(match name {
            Some(name) if url.starts_with("oci://") && url.rsplit('/').next() == Some(name) => {
                Some(artifact())
            }
            Some(name) => {
                let url = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
                Some(ChartSource::in_repository(&url, name, version.as_deref()))
            }
            None if url.starts_with("oci://") && source.get("path").text() == Some(".") => {
                // A packaged chart has its files in one folder.
                let is_chart = source.get("helm").is_set() || {
                    let tree =
                        self.git_tree(source.get("repoURL"), source.get("targetRevision"))?;
                    let files = self.listings.of(&tree);
                    let top = files
                        .first()
                        .and_then(|it| it.split_inclusive('/').next())
                        .unwrap_or_default();
                    files.contains(&format!("{top}Chart.yaml"))
                        && files.iter().all(|it| it.starts_with(top))
                };
                is_chart.then(artifact)
            }
            None => None,
        })
    }

    /// The files of a git repository or of an artifact.
    pub(super) fn git_tree(&self, url: Field<'_>, revision: Field<'_>) -> Result<Tree, Stop> {
        let address = url.text().ok_or_else(|| url.problem("`repoURL` is missing"))?;
        let name = revision.to_text().filter(|it| !it.is_empty() && it != "HEAD");
        let (sources, inputs) = (&self.reader.sources, self.reader.inputs);
        let tree = match address.starts_with("oci://") {
            true => sources.artifact(
                &OciSource::versioned(address, name.as_deref().unwrap_or("latest")),
                inputs,
            ),
            false => sources.git(
                &GitSource::new(address, name.map_or(GitRevision::Head, GitRevision::Name)),
                inputs,
            ),
        };
        let help =
            Some("to read it from a folder, name that under `sources` in chartwright.yaml".into());
        tree.map_err(|failure| match inputs.may_run_programs() {
            true => Problem { help, ..url.problem(failure.to_string()) }.into(),
            false => url.gap(Unknown::Releases, failure.to_string()).into(),
        })
    }

    /// The source with the `.argocd-source` files of its folder, and those files.
    fn with_overrides(
        &self,
        application: &Declared,
        source: Field<'_>,
        tree: &Tree,
        folder: &Path,
    ) -> Result<(Data, Vec<PathBuf>), Problem> {
        let (mut patched, mut read) = (source.tree().cloned().unwrap_or_default(), Vec::new());
        for name in [
            ".argocd-source.yaml".to_owned(),
            format!(".argocd-source-{}.yaml", application.object.name()),
        ] {
            let path =
                tree.join(folder, &name).map_err(|error| source.problem(error.to_string()))?;
            let Ok(file) = self.reader.files.read(&path) else { continue };
            for patch in file.parse(Dialect::V2)?.into_iter().filter(Data::is_map) {
                merge_patch(&mut patched, patch);
            }
            read.push(path);
        }
        Ok((patched, read))
    }
}
