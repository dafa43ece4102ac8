//! The tree of a chart and its subcharts, for code outside a render.

use super::{ChartGraph, NodeId};
use crate::{Chart, Dependency, Result};

/// A chart under one of the names that it has in a release. Each alias makes one.
///
/// In a list of them the root is first, and each chart comes before its subcharts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChartInstance {
    /// The chart.
    pub chart: Chart,
    /// How the names of its templates start, such as `app/charts/db`.
    pub path: String,
    /// The keys that lead to its values: none for the root.
    pub section: Vec<String>,
    /// The position of its parent in the list.
    pub parent: Option<usize>,
}

impl ChartInstance {
    /// Its alias, or else the chart's name.
    pub fn name(&self) -> &str {
        self.section.last().map_or(self.chart.name(), String::as_str)
    }

    /// Its entry in the parent's `dependencies`. `all` is the list that it is from.
    pub fn dependency<'a>(&self, all: &'a [Self]) -> Option<&'a Dependency> {
        let listed = &all[self.parent?].chart.metadata().dependencies;
        listed.iter().find(|entry| entry.effective_name() == self.name())
    }
}

impl ChartGraph<'_> {
    /// Applies the aliases at and below `id`, but no condition or tag.
    pub(super) fn apply_all_aliases(&mut self, id: NodeId) -> Result<()> {
        let Some(list) = self.lists[self.nodes[id].list].clone() else {
            return Ok(());
        };
        self.visit()?;
        self.apply_aliases(id, &list)?;
        let children = self.nodes[id].children.clone();
        children.into_iter().try_for_each(|child| self.apply_all_aliases(child))
    }

    /// The charts that are in the graph now. `root` is the chart that it was made from.
    pub fn instances(&self, root: &Chart) -> Result<Vec<ChartInstance>> {
        let mut instances = Vec::<ChartInstance>::new();
        let mut pending = vec![(Self::ROOT, None::<usize>)];
        while let Some((id, parent)) = pending.pop() {
            let node = &self.nodes[id];
            let section = parent
                .map(|parent| [&instances[parent].section[..], &[node.name.to_owned()]].concat());
            self.cx.spend(1 + section.as_ref().map_or(0, Vec::len))?;
            pending.extend(node.children.iter().rev().map(|&child| (child, Some(instances.len()))));
            instances.push(ChartInstance {
                chart: root.with_unit(node.unit_index),
                path: self.path(id),
                section: section.unwrap_or_default(),
                parent,
            });
        }
        Ok(instances)
    }
}
