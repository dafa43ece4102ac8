//! The rows of parameters that a generator gives.

use std::collections::HashMap;
use std::path::PathBuf;

use chartwright_template::format::push_float;
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::spelling::suggestion;
use chartwright_yaml::{Dialect, Origin, Tree, TreeData};

use super::super::written::Provenance;
use super::super::{Argo, MOST_APPLICATIONS, Stop};
use super::names::normalize;
use super::selector::selects;
use super::template::Templates;
use crate::gitops::trees::{at, merge, nested, with_floats};
use crate::gitops::{Field, Object};
use crate::{Cluster, Label, Unknown};

const GENERATORS: [&str; 9] = [
    "list",
    "git",
    "matrix",
    "merge",
    "clusters",
    "clusterDecisionResource",
    "plugin",
    "pullRequest",
    "scmProvider",
];

/// The generators of one ApplicationSet. Each row is a map.
pub(super) struct Generators<'a> {
    pub argo: &'a Argo<'a>,
    pub set: &'a Object,
    pub templates: Templates<'a>,
    /// The files that can change a row without giving it a parameter.
    pub read: Vec<PathBuf>,
}

/// The kind of an entry of `generators`, and its settings.
pub(super) fn kind_of<'o>(entry: Field<'o>) -> Result<(&'static str, Field<'o>), Stop> {
    let found = GENERATORS.into_iter().map(|kind| (kind, entry.key(kind))).find(|it| it.1.is_set());
    found.ok_or_else(|| {
        let hint = entry.entries().next().map(|(key, _)| suggestion(key, GENERATORS));
        entry.problem(format!("this names no generator{}", hint.unwrap_or_default())).into()
    })
}

impl Generators<'_> {
    /// In the second generator of a matrix, `outer` is a row of the first.
    pub fn rows(&mut self, entry: Field<'_>, outer: &Tree) -> Result<Vec<Tree>, Stop> {
        let (kind, generator) = kind_of(entry)?;
        let mut rows = match kind {
            "list" => self.list(generator)?,
            "git" => self.git(generator)?,
            "matrix" => self.matrix(generator, outer)?,
            "merge" => self.merge(generator, outer)?,
            "clusters" if !self.argo.reader.settings.clusters.is_empty() => {
                self.clusters(generator)?
            }
            _ => {
                let cure = match kind {
                    "clusters" => "list the clusters under `clusters` in chartwright.yaml",
                    _ => "only a running Argo CD knows what it gives",
                };
                let set = self.set;
                let message = format!(
                    "the Applications of the `{kind}` generator of {set} are not checked: {cure}"
                );
                return Err(generator.gap(Unknown::Releases, message).into());
            }
        };
        for row in &mut rows {
            self.add_values(generator.get("values"), row, outer)?;
        }
        if generator.get("flatList").is_true() {
            rows = vec![Tree::from_iter([("clusters", at(generator.origin(), rows))])];
        }
        let mut selected = Vec::new();
        for row in rows {
            let flat = flattened(&row);
            if selects(entry.get("selector"), |key| Some(flat.get(key)?.as_str()?.to_owned()))? {
                selected.push(row);
            }
        }
        Ok(selected)
    }

    /// A row as this ApplicationSet's templates take it.
    pub fn shaped(&self, row: Tree) -> Tree {
        if self.templates.is_go { with_floats(row) } else { flattened(&row) }
    }

    fn add_values(&self, values: Field<'_>, row: &mut Tree, outer: &Tree) -> Result<(), Stop> {
        let Some(values) = values.tree() else { return Ok(()) };
        let mut parameters = row.clone();
        merge(&mut parameters, outer.clone());
        let values = self.templates.tree(values, &parameters, &mut Provenance::default())?;
        merge(row, self.shaped(nested(["values"].into_iter(), values)));
        Ok(())
    }

    fn list(&self, list: Field<'_>) -> Result<Vec<Tree>, Stop> {
        let mut rows = Vec::new();
        for element in list.get("elements").items() {
            let row = element.tree().filter(|it| it.is_map());
            let row = row.ok_or_else(|| element.problem("an element must be a map"))?;
            let values = element.get("values").entries();
            let mut all = element.entries().filter(|(key, _)| *key != "values").chain(values);
            let other = all.find(|(_, value)| value.tree().and_then(Tree::as_str).is_none());
            if let Some((key, value)) = other.filter(|_| !self.templates.is_go) {
                let mut problem = value.problem(format!("`{key}` must be text"));
                problem.help = Some("put it in quotes, or set `goTemplate: true`".into());
                return Err(problem.into());
            }
            rows.push(self.shaped(row.clone()));
        }
        let more = list.get("elementsYaml");
        let text = more.text().unwrap_or_default().as_bytes();
        for elements in self.templates.files.embedded(more.origin(), text, Dialect::V2)? {
            let items = elements.as_list().filter(|items| items.iter().all(Tree::is_map));
            let items =
                items.ok_or_else(|| more.problem("`elementsYaml` must be a list of maps"))?;
            rows.extend(items.iter().map(|row| self.shaped(row.clone())));
        }
        Ok(rows)
    }

    fn clusters(&self, generator: Field<'_>) -> Result<Vec<Tree>, Stop> {
        let mut rows = Vec::new();
        for cluster in &self.argo.reader.settings.clusters {
            let label = |key: &str| match key {
                "argocd.argoproj.io/secret-type" => Some("cluster".to_owned()),
                _ => cluster.labels.iter().find(|it| it.key == key).map(|it| it.value.clone()),
            };
            if selects(generator.get("selector"), label)? {
                rows.push(self.shaped(self.cluster_row(cluster, generator.origin())));
            }
        }
        Ok(rows)
    }

    fn cluster_row(&self, cluster: &Cluster, fallback: Origin) -> Tree {
        let file = self
            .argo
            .reader
            .settings
            .file
            .as_ref()
            .and_then(|it| self.templates.files.read(it).ok());
        let at_offset = |offset: usize| {
            file.as_ref().map_or(fallback, |it| Origin::new(it.number, offset as u32))
        };
        let origin = at_offset(cluster.offset);
        let map = |entries: &[Label]| {
            let entries = entries
                .iter()
                .map(|it| (it.key.as_str(), at(at_offset(it.offset), it.value.as_str())));
            at(origin, Tree::from_iter(entries))
        };
        let metadata =
            [("labels", map(&cluster.labels)), ("annotations", map(&cluster.annotations))];
        Tree::from_iter([
            ("name", at(origin, cluster.name.as_str())),
            ("nameNormalized", at(origin, normalize(&cluster.name))),
            ("server", at(origin, cluster.server.as_str())),
            ("project", at(origin, "")),
            ("metadata", at(origin, Tree::from_iter(metadata))),
        ])
    }

    fn matrix(&mut self, matrix: Field<'_>, outer: &Tree) -> Result<Vec<Tree>, Stop> {
        let [first, second] = Vec::from_iter(matrix.get("generators").items())[..] else {
            return Err(matrix.problem("a matrix must have exactly two generators").into());
        };
        let mut rows = Vec::new();
        for left in self.rows(first, outer)? {
            let filled = self.filled(second, &left)?;
            for mut row in self.rows(Field::new(&filled, self.templates.files), &left)? {
                let differs =
                    |(key, value): &(&str, &Tree)| left.get(key).is_some_and(|it| it != *value);
                if let Some((key, _)) =
                    row.entries().find(differs).filter(|_| !self.templates.is_go)
                {
                    let message = format!("both generators of the matrix give `{key}`");
                    return Err(second.problem(message).into());
                }
                merge(&mut row, left.clone());
                rows.push(row);
            }
            if rows.len() > MOST_APPLICATIONS {
                let message = format!("this matrix has more than {MOST_APPLICATIONS} rows");
                return Err(matrix.problem(message).into());
            }
        }
        Ok(rows)
    }

    /// A generator with the parameters of another. Its `values` wait for its own parameters.
    fn filled(&self, entry: Field<'_>, parameters: &Tree) -> Result<Tree, Stop> {
        let (kind, generator) = kind_of(entry)?;
        let mut tree = entry.tree().cloned().unwrap_or_default();
        let own = tree.get_mut(kind).and_then(Tree::as_map_mut);
        let kept = own
            .map(|it| ["values", "template", "generators"].map(|key| it.shift_remove_entry(key)));
        let mut tree = self.templates.tree(&tree, parameters, &mut Provenance::default())?;
        if let Some(own) = tree.get_mut(kind).and_then(Tree::as_map_mut) {
            own.extend(kept.into_iter().flatten().flatten());
            if let Some(TreeData::List(inner)) = own.get_mut("generators").map(|it| &mut it.data) {
                let filled =
                    generator.get("generators").items().map(|it| self.filled(it, parameters));
                // What fails here may ask for parameters of the inner matrix.
                inner.iter_mut().zip(filled).for_each(|(old, new)| drop(new.map(|new| *old = new)));
            }
        }
        Ok(tree)
    }

    fn merge(&mut self, generator: Field<'_>, outer: &Tree) -> Result<Vec<Tree>, Stop> {
        let keys = Vec::from_iter(generator.get("mergeKeys").items().filter_map(Field::text));
        let entries = Vec::from_iter(generator.get("generators").items());
        if keys.is_empty() || entries.len() < 2 {
            return Err(generator.problem("a merge needs `mergeKeys` and two generators").into());
        }
        let key_of = |row: &Tree| {
            let values =
                keys.iter().map(|key| row.get(key).or_else(|| row.get_path(key.split('.'))));
            Vec::from_iter(values.map(|value| value.map(|it| it.to_yaml(Dialect::V2))))
        };
        let (mut base, mut positions) = (Vec::new(), HashMap::new());
        for (number, entry) in entries.into_iter().enumerate() {
            let mut seen = HashMap::new();
            for (position, row) in self.rows(entry, outer)?.into_iter().enumerate() {
                let key = key_of(&row);
                if number > 0 {
                    self.read.extend(self.templates.files_of(&row));
                }
                if seen.insert(key.clone(), position).is_some() {
                    let message = format!("two rows have the same `{}`", keys.join("`, `"));
                    return Err(entry.problem(message).into());
                }
                match positions.get(&key) {
                    _ if number == 0 => base.push(row),
                    Some(&position) => merge(&mut base[position], row),
                    None => {}
                }
            }
            if number == 0 {
                positions = seen;
            }
        }
        Ok(base)
    }
}

fn as_go_prints(number: f64) -> String {
    let mut text = Vec::new();
    push_float(&mut text, number);
    String::from_utf8_lossy(&text).into_owned()
}

/// A map with one text for each value, under its path with dots.
fn flattened(row: &Tree) -> Tree {
    let mut flat = Vec::new();
    let mut pending = Vec::from_iter(row.entries().map(|(key, value)| (key.to_owned(), value)));
    while let Some((path, node)) = pending.pop() {
        let text = match &node.data {
            TreeData::Map(map) => {
                pending.extend(map.iter().map(|(key, value)| (format!("{path}.{key}"), value)));
                continue;
            }
            TreeData::List(items) => {
                pending
                    .extend(items.iter().enumerate().map(|(at, it)| (format!("{path}.{at}"), it)));
                continue;
            }
            TreeData::Null => "<nil>".to_owned(),
            TreeData::Bool(value) => value.to_string(),
            TreeData::Int(value) => as_go_prints(*value as f64),
            TreeData::Float(value) => as_go_prints(*value),
            TreeData::String(text) => String::from_utf8_lossy(text).into_owned(),
        };
        flat.push((path, at(node.origin, text)));
    }
    Tree::from_iter(flat)
}
