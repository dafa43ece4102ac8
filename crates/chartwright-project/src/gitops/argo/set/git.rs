//! The git generator: a row for each folder, or for each object in a file.

use std::collections::BTreeSet;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Origin, Tree};

use super::super::Stop;
use super::super::listing::glob;
use super::generators::Generators;
use super::names::normalize;
use crate::Problem;
use crate::gitops::Field;
use crate::gitops::trees::{at, merge, nested};

impl Generators<'_> {
    pub fn git(&mut self, generator: Field<'_>) -> Result<Vec<Tree>, Stop> {
        let (folders, files) = (generator.get("directories"), generator.get("files"));
        for pattern in folders.items().chain(files.items()).filter_map(|it| it.get("path").text()) {
            let fixed = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
            let folder = fixed.rsplit_once('/').map_or(fixed, |(folder, _)| folder);
            self.argo.reader.sources.adopt_if_copy(generator.required("repoURL")?, folder);
        }
        let tree = self.argo.git_tree(generator.get("repoURL"), generator.get("revision"))?;
        let listing = self.argo.listings.of(&tree);
        let mut rows = Vec::new();
        if folders.items().next().is_some() {
            let parents =
                listing.iter().flat_map(|file| file.match_indices('/').map(|it| &file[..it.0]));
            let is_visible = |folder: &&str| !folder.split('/').any(|name| name.starts_with('.'));
            let all = BTreeSet::from_iter(parents.filter(is_visible));
            for (folder, origin) in matching(folders, all, true)? {
                rows.push(self.path_parameters(generator, folder, None, origin));
            }
            return Ok(rows);
        }
        for (name, origin) in matching(files, listing.iter().map(String::as_str), false)? {
            let path =
                tree.join(&tree.path, name).map_err(|error| files.problem(error.to_string()))?;
            let unreadable =
                |error| files.problem(format!("cannot read {}: {error}", path.display()));
            let file = self.templates.files.read(&path).map_err(unreadable)?;
            let content =
                file.parse(Dialect::V2)?.into_iter().next().unwrap_or_else(Tree::empty_map);
            let (folder, name) = name.rsplit_once('/').unwrap_or((".", name));
            for object in content.as_list().unwrap_or(std::slice::from_ref(&content)) {
                if !object.is_map() {
                    let message = format!("parameters must be a map, not {}", object.describe());
                    return Err(Field::new(object, self.templates.files).problem(message).into());
                }
                let mut row = self.shaped(object.clone());
                merge(&mut row, self.path_parameters(generator, folder, Some(name), origin));
                rows.push(row);
            }
            self.read.extend((content == Tree::empty_map()).then_some(path));
        }
        Ok(rows)
    }

    fn path_parameters(
        &self,
        generator: Field<'_>,
        folder: &str,
        file: Option<&str>,
        origin: Origin,
    ) -> Tree {
        let base = folder.rsplit('/').next().unwrap_or_default();
        let names = [("basename", base)].into_iter().chain(file.map(|name| ("filename", name)));
        let names = names.flat_map(|(key, name)| {
            [
                (key.to_owned(), at(origin, name)),
                (format!("{key}Normalized"), at(origin, normalize(name))),
            ]
        });
        let segments = folder.split('/').map(|name| at(origin, name));
        let prefix = generator.get("pathParamPrefix").text();
        if self.templates.is_go {
            let more =
                [("path", at(origin, folder)), ("segments", at(origin, Vec::from_iter(segments)))];
            let path =
                Tree::from_iter(names.chain(more.map(|(key, value)| (key.to_owned(), value))));
            return nested(prefix.into_iter().chain(["path"]), at(origin, path));
        }
        let path = prefix.map_or("path".to_owned(), |prefix| format!("{prefix}.path"));
        let names = names.map(|(key, value)| (format!("{path}.{key}"), value));
        let segments = segments.enumerate().map(|(index, name)| (format!("{path}[{index}]"), name));
        Tree::from_iter(names.chain(segments).chain([(path.clone(), at(origin, folder))]))
    }
}

/// The paths that a pattern includes and none excludes, each with the origin of that pattern.
fn matching<'p>(
    patterns: Field<'_>,
    paths: impl IntoIterator<Item = &'p str>,
    is_for_folders: bool,
) -> Result<Vec<(&'p str, Origin)>, Problem> {
    let (mut included, mut excluded) = (Vec::new(), Vec::new());
    for item in patterns.items() {
        // Neither kind of pattern knows `**`. In one for files, `*` crosses slashes.
        let mut pattern = item.required("path")?.trim_start_matches("./").to_owned();
        while pattern.contains("**") {
            pattern = pattern.replace("**", "*");
        }
        let list = if item.get("exclude").is_true() { &mut excluded } else { &mut included };
        list.push((glob(&pattern, is_for_folders, item)?, item.get("path").origin()));
    }
    let kept = paths.into_iter().filter(|path| !excluded.iter().any(|it| it.0.is_match(path)));
    Ok(kept
        .filter_map(|path| Some((path, included.iter().find(|it| it.0.is_match(path))?.1)))
        .collect())
}
