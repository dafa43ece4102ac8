//! Carries out `import-values`.

use chartwright_template::{Context, Map, Value};
use chartwright_yaml::{Tree, TreeData};

use super::maps::{self, Nulls};
use super::{ChartGraph, ListedDependency, NodeId};
use crate::{Dependency, Result};

/// Each part of a path is a level of nesting.
const MAX_PATH_PARTS: usize = 1000;

impl<'a> ChartGraph<'a> {
    /// Makes the defaults of the subcharts, and what is imported from them, part of the defaults of
    /// each chart that lists dependencies. The user's values play no part.
    pub(super) fn import_values(&mut self, id: NodeId) -> Result<()> {
        self.visit()?;
        for child in self.nodes[id].children.clone() {
            self.import_values(child)?;
        }
        let Some(list) = self.lists[self.nodes[id].list].clone() else {
            return Ok(());
        };
        let cx = self.cx;
        let mut defaults = Map::new(cx);
        self.fill_in(id, defaults, Nulls::Keep)?;
        let imported = Map::new(cx);
        for at in list {
            self.listed[at].imports += 1;
            import(cx, self.listed[at], defaults, imported)?;
        }
        if !imported.is_empty() {
            defaults = maps::deep_copy(cx, defaults)?;
            maps::underlay(cx, defaults, imported, Nulls::Keep)?;
        }
        self.nodes[id].merged_defaults = Some(defaults);
        Ok(())
    }
}

/// The first import of a key wins. Maps go by reference, so a later import can change its source.
fn import<'a>(
    cx: Context<'a>,
    listed: ListedDependency<'a>,
    defaults: Map<'a>,
    imported: Map<'a>,
) -> Result<()> {
    for (child, parent) in import_paths(listed.declared).filter(|_| listed.imports == 1) {
        let found = maps::descend_path(defaults, listed.name.split('.').chain(child.split('.')));
        let Some(mut value) = found.filter(|value| value.as_map().is_some()) else {
            continue;
        };
        for key in parent.rsplitn(MAX_PATH_PARTS, '.').filter(|_| parent != ".") {
            value = Value::from(Map::from_entries(cx, [(cx.copy(key), value)]))
                .with_origin(value.origin);
        }
        if let Some(map) = value.as_map() {
            maps::underlay(cx, imported, map, Nulls::Keep)?;
        }
    }
    Ok(())
}

/// Each import's path in the subchart's values and in the parent's, where `.` is the top.
pub(crate) fn import_paths(dependency: &Dependency) -> impl Iterator<Item = (String, String)> {
    dependency.import_values.iter().filter_map(|entry| match &entry.data {
        TreeData::String(name) => {
            Some((format!("exports.{}", String::from_utf8_lossy(name)), ".".into()))
        }
        TreeData::Map(paths) => Some((as_path(paths.get("child")), as_path(paths.get("parent")))),
        _ => None,
    })
}

/// Helm prints whatever it finds, so an import with no `parent` lands under the key `<nil>`.
fn as_path(path: Option<&Tree>) -> String {
    match path.map(|path| &path.data) {
        Some(TreeData::String(text)) => String::from_utf8_lossy(text).into_owned(),
        Some(TreeData::Bool(truth)) => truth.to_string(),
        Some(TreeData::Float(number)) => number.to_string(),
        _ => "<nil>".into(),
    }
}
