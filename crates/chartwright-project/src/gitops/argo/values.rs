//! The values of a Helm source, lowest first: value files, inline values, parameters.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::Values;
use chartwright_yaml::Tree as Data;
use chartwright_yaml::secrets::{is_secret_name, mask_url};
use chartwright_yaml::spelling::nearest;

use super::application::{Source, sources_of};
use super::listing::{from_root, glob};
use super::variables::Variables;
use super::{Argo, Stop, origins_in};
use crate::gitops::Artifact;
use crate::gitops::Field;
use crate::gitops::kustomize::missing;
use crate::gitops::trees::each_node;
use crate::sources::Tree;
use crate::{
    Assignment, AssignmentKind, Inputs, Problem, ReleaseSpec, SuppliedValue, Unknown, ValuesLayer,
};

/// Where the path of a value file leads.
enum Located {
    /// With the repository that it is in.
    Disk(Tree, PathBuf),
    /// A file of a chart that is no folder.
    InChart(String),
}

impl<I: Inputs> Argo<'_, I> {
    pub(super) fn add_values(
        &self,
        source: Source<'_>,
        release: &mut ReleaseSpec,
    ) -> Result<(), Stop> {
        let helm = source.field.get("helm");
        let known =
            release.kube_version.as_ref().or(self.reader.settings.target.kube_versions.last());
        let kube_version = known.map(|it| it.to_string().trim_start_matches('v').to_owned());
        let variables = Variables::of(
            &source.application.object,
            source.field,
            kube_version.unwrap_or_default(),
        );
        for file in helm.get("valueFiles").items() {
            self.add_value_file(source, file, &variables, release)?;
        }
        self.add_inline_values(source, release)?;
        for kind in [AssignmentKind::Typed, AssignmentKind::Text] {
            let all = helm.get("parameters").items();
            let of_kind =
                all.filter(|it| it.get("forceString").is_true() == (kind == AssignmentKind::Text));
            for parameter in last_of_each_name(of_kind) {
                let value = parameter.get("value").to_text().unwrap_or_default();
                self.assign(
                    parameter,
                    &with_commas_escaped(&variables.expand(&value)),
                    kind.clone(),
                    release,
                )?;
            }
        }
        for parameter in last_of_each_name(helm.get("fileParameters").items()) {
            let (field, written) = (parameter.get("path"), parameter.required("path")?);
            let content = match self.locate(source, field, written, &variables)? {
                Located::Disk(tree, path) => {
                    let file =
                        self.reader.files.read(&path).map_err(|_| absent(&tree, &path, field))?;
                    release.declared_in.push(path);
                    file.text.clone()
                }
                Located::InChart(name) => {
                    let Ok(chart) = self.reader.inputs.chart(&release.chart) else { continue };
                    chart.file(&name).ok_or_else(|| absent_from_chart(&name, field))?.bytes().into()
                }
            };
            self.assign(parameter, "file", AssignmentKind::Content(content), release)?;
        }
        Ok(())
    }

    fn add_value_file(
        &self,
        source: Source<'_>,
        field: Field<'_>,
        variables: &Variables,
        release: &mut ReleaseSpec,
    ) -> Result<(), Stop> {
        let written = field.text().ok_or_else(|| field.problem("a value file must be a path"))?;
        let may_miss = source.field.get("helm.ignoreMissingValueFiles").is_true();
        if let Some((scheme, _)) = written.split_once("://") {
            match scheme {
                "http" | "https" => {
                    release.values.push(ValuesLayer::Url(variables.expand(written)).into())
                }
                _ => {
                    let message = format!(
                        "the values of {} are not known: a plugin reads them",
                        mask_url(written)
                    );
                    release.gaps.push(field.gap(Unknown::Values, message));
                }
            }
            return Ok(());
        }
        match self.locate(source, field, written, variables)? {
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
                // A chart that cannot be loaded is reported when it is checked.
                let Ok(chart) = self.reader.inputs.chart(&release.chart) else { return Ok(()) };
                match chart.file(&name) {
                    Some(file) => {
                        let values = Values::new().yaml(file.path(), file.bytes());
                        let values = values.map_err(|error| field.problem(error.message()))?;
                        release.values.push(ValuesLayer::Inline(values).into());
                    }
                    None if may_miss => {}
                    None => return Err(absent_from_chart(&name, field).into()),
                }
            }
        }
        Ok(())
    }

    fn locate(
        &self,
        source: Source<'_>,
        field: Field<'_>,
        written: &str,
        variables: &Variables,
    ) -> Result<Located, Stop> {
        let within =
            |tree: Tree, base: &Path, path: &str| match tree.join(base, &variables.expand(path)) {
                Ok(path) => Ok(Located::Disk(tree, path)),
                Err(error) => Err(field.problem(error.to_string()).into()),
            };
        let (first, rest) = written.split_once('/').unwrap_or((written, ""));
        let name = first
            .strip_prefix('$')
            .filter(|name| !name.contains("ARGOCD_") && !name.starts_with('{'));
        if let Some(name) = name {
            let sources = sources_of(source.application.object.get("spec"));
            let Some(named) = sources.iter().find(|it| it.get("ref").text() == Some(name)) else {
                let meant = nearest(name, sources.iter().filter_map(|it| it.get("ref").text()));
                let help = meant.map(|name| format!("did you mean `${name}`?"));
                return Err(Problem {
                    help,
                    ..field.problem(format!("no source has `ref: {name}`"))
                }
                .into());
            };
            if named.get("chart").text().is_some() {
                return Err(named
                    .get("ref")
                    .problem("a source with a `chart` cannot supply value files")
                    .into());
            }
            let tree = self.git_tree(named.get("repoURL"), named.get("targetRevision"))?;
            return within(tree.clone(), &tree.path, rest);
        }
        match source.folder {
            Some((tree, folder)) => within(tree.clone(), folder, written),
            None if written.split('/').any(|name| name == "..") => Err(Problem {
                help: Some(REF_HELP.into()),
                ..field.problem(format!("{written} leaves the chart"))
            }
            .into()),
            None => Ok(Located::InChart(
                variables.expand(written).trim_start_matches("./").trim_start_matches('/').into(),
            )),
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
        if path.is_file() || !pattern.contains(['*', '?', '[']) {
            return Ok(Vec::from_iter(path.is_file().then(|| path.to_owned())));
        }
        let (glob, listing) = (glob(&pattern, true, field)?, self.listings.of(tree));
        let paths =
            listing.iter().filter(|it| glob.is_match(it)).map(|it| tree.join(&tree.path, it));
        paths.collect::<Result<_, _>>().map_err(|error| field.problem(error.to_string()))
    }

    /// `valuesObject` discards `values`.
    fn add_inline_values(
        &self,
        source: Source<'_>,
        release: &mut ReleaseSpec,
    ) -> Result<(), Problem> {
        let (files, provenance) = (&self.reader.files, &source.application.provenance);
        let (object, text) =
            (source.field.get("helm.valuesObject"), source.field.get("helm.values"));
        if text.tree().is_some_and(Data::is_map) {
            let help = Some("write `values: |`, or rename it to `valuesObject`".into());
            return Err(Problem { help, ..text.problem("`values` must be text, not a map") });
        }
        let generated = text.tree().and_then(|it| provenance.values.get(it.as_bytes()?));
        let mut tree = match generated {
            _ if object.is_set() => object.values_tree()?,
            Some(tree) => Field::new(tree, files).values_tree()?,
            None if text.is_set() => text.values_tree()?,
            None => return Ok(()),
        };
        let mut secrets = Vec::new();
        each_node(&mut tree, |node| {
            let entries = node.entries().filter(|(key, _)| is_secret_name(key));
            secrets.extend(entries.flat_map(|(_, value)| origins_in(value)));
        });
        for key in origins_in(&tree) {
            let value =
                provenance.supplied.get(&key).copied().flatten().and_then(|it| files.place(it));
            let places = value.and_then(|value| Some((files.place(key)?, value)));
            release.supplied.extend(places.map(|(at, value)| SuppliedValue {
                key: at,
                value,
                is_secret: secrets.contains(&key),
            }));
        }
        release.values.push(ValuesLayer::Inline(files.values(tree)?).into());
        Ok(())
    }

    fn assign(
        &self,
        parameter: Field<'_>,
        value: &str,
        kind: AssignmentKind,
        release: &mut ReleaseSpec,
    ) -> Result<(), Problem> {
        let (name, key) = (parameter.required("name")?, parameter.get("name"));
        let file = self.reader.files.of(key.origin()).map(|file| (file, key.origin().offset));
        let assignment = Assignment { text: format!("{name}={value}"), kind, written_at: file };
        drop(assignment.apply(Values::new()).map_err(|error| key.problem(error.message()))?);
        release.values.push(Arc::new(ValuesLayer::Assignment(assignment)));
        let is_secret = name.split(['.', '[']).any(is_secret_name);
        let places = key
            .place()
            .zip(parameter.get("value").place().filter(|_| parameter.get("value").is_set()));
        release.supplied.extend(places.map(|(key, value)| SuppliedValue { key, value, is_secret }));
        Ok(())
    }
}

const REF_HELP: &str = "this path starts in the chart; for a file of a git repository, add a source with `ref: values` and write `$values/PATH`";

fn absent(tree: &Tree, path: &Path, field: Field<'_>) -> Problem {
    let inside = from_root(&tree.path, path);
    missing(&Artifact::folder(&tree.path), Path::new(&inside), &inside, field)
}

fn absent_from_chart(name: &str, field: Field<'_>) -> Problem {
    Problem {
        help: Some(REF_HELP.into()),
        ..field.problem(format!("the chart has no file {name}"))
    }
}

fn last_of_each_name<'o>(parameters: impl Iterator<Item = Field<'o>>) -> Vec<Field<'o>> {
    let (mut kept, mut positions) = (Vec::new(), HashMap::new());
    for parameter in parameters {
        let position = *positions.entry(parameter.get("name").text()).or_insert(kept.len());
        match kept.get_mut(position) {
            Some(earlier) => *earlier = parameter,
            None => kept.push(parameter),
        }
    }
    kept
}

/// A value in braces is a list.
fn with_commas_escaped(value: &str) -> String {
    match value.starts_with('{') && value.ends_with('}') {
        true => value.to_owned(),
        false => value.replace("\\,", ",").replace(',', "\\,"),
    }
}
