//! Leaves out the subcharts that a condition or a tag switches off.

use chartwright_template::{Data, Map};

use super::layers::GLOBAL;
use super::maps::{self, Nulls};
use super::{ChartGraph, NodeId};
use crate::{Dependency, Result};

const TAGS: &str = "tags";

impl<'a> ChartGraph<'a> {
    /// `path` leads from the root's values to this chart's.
    ///
    /// Below a chart with no list of dependencies, nothing is renamed or switched off.
    pub(super) fn apply_conditions(
        &mut self,
        id: NodeId,
        values: Map<'a>,
        path: &[&'a str],
    ) -> Result<()> {
        let Some(list) = self.lists[self.nodes[id].list].clone() else {
            return Ok(());
        };
        self.visit()?;
        self.apply_aliases(id, &list)?;
        // Helm puts a subchart's defaults under the root's values here, not under its own section.
        self.fill_in(id, values, Nulls::Delete)?;

        let mut disabled = foldhash::HashSet::default();
        for &at in &list {
            let listed = &mut self.listed[at];
            listed.enabled = is_enabled(listed.declared, values, path);
            disabled.extend((!listed.enabled).then_some(listed.name));
        }
        let mut children = std::mem::take(&mut self.nodes[id].children);
        children.retain(|&child| !disabled.contains(self.nodes[child].name));
        let kept: Vec<_> =
            list.into_iter().filter(|&at| !disabled.contains(self.listed[at].name)).collect();

        for &child in &children {
            if self.dependencies(child).is_some() {
                let path = [path, &[self.nodes[child].name]].concat();
                self.apply_conditions(child, self.copy_for(child, values, &path)?, &path)?;
            }
        }
        self.lists[self.nodes[id].list] = Some(kept).filter(|kept| !kept.is_empty());
        self.nodes[id].children = children;
        self.set_parent_of_children(id);
        Ok(())
    }

    /// A copy of just those values that can affect the conditions and tags at and below `id`, so that the
    /// cost for one subchart does not grow with the number of its siblings.
    fn copy_for(&self, id: NodeId, values: Map<'a>, path: &[&'a str]) -> Result<Map<'a>> {
        let mut keys = vec![TAGS, GLOBAL];
        keys.extend(path[0].split('.').next());
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            let children = &self.nodes[id].children;
            self.cx.spend(1)?;
            pending.extend(children);
            keys.extend(children.iter().map(|&child| self.nodes[child].name));
            keys.extend(
                self.dependencies(id).into_iter().flatten().map(|it| it.declared.effective_name()),
            );
        }
        let copy = Map::new(self.cx);
        for key in keys {
            if let (None, Some(value)) = (copy.get(key), values.get(key)) {
                copy.insert(key, maps::copy_value(self.cx, value)?);
            }
        }
        Ok(copy)
    }
}

/// The first condition that holds a boolean decides; then any true tag; then any false one.
fn is_enabled(dependency: &Dependency, values: Map<'_>, path: &[&str]) -> bool {
    let switch = |keys: &mut dyn Iterator<Item = &str>| match maps::descend_path(values, keys)?.data
    {
        Data::Bool(on) => Some(on),
        _ => None,
    };
    let by_condition =
        dependency.condition.trim().split(',').filter(|it| !it.is_empty()).find_map(|condition| {
            let parts = path.iter().copied().chain([condition]);
            switch(&mut parts.flat_map(|part| part.split('.')))
        });
    let by_tag = dependency.tags.iter().filter_map(|tag| switch(&mut [TAGS, tag].into_iter()));
    by_condition.or_else(|| by_tag.max()).unwrap_or(true)
}
