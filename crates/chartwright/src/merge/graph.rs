//! The charts of one render, with their aliases applied.

use chartwright_template::internal::RenderingDifferences;
use chartwright_template::{Context, Map};

use crate::chart::{Store, Unit};
use crate::internal::semver::{Constraint, Version};
use crate::{Chart, Dependency, Error, ErrorKind, Result, Sources};

/// Aliases of aliases multiply, so a few small files could otherwise stand for millions of charts.
const MAX_NODES: usize = 50_000;

pub(crate) type NodeId = usize;

/// A graph rather than a tree: under Helm 3, two aliases of a chart share what lies below it, and
/// a change made for one affects the other.
pub(crate) struct ChartGraph<'a> {
    pub(super) cx: Context<'a>,
    pub(super) store: &'a Store,
    pub(super) sources: &'a Sources,
    pub(super) nodes: Vec<ChartNode<'a>>,
    /// Each is the `dependencies` of one or more charts, as positions in `listed`.
    pub(super) lists: Vec<Option<Vec<usize>>>,
    pub(super) listed: Vec<ListedDependency<'a>>,
    visits: std::cell::Cell<usize>,
}

#[derive(Clone)]
pub(crate) struct ChartNode<'a> {
    pub unit: &'a Unit,
    /// The position of `unit` in the store.
    pub(super) unit_index: usize,
    pub name: &'a str,
    pub children: Vec<NodeId>,
    pub(super) parent: Option<NodeId>,
    pub(super) list: usize,
    /// The defaults once those of the subcharts and the imports are part of them.
    pub(super) merged_defaults: Option<Map<'a>>,
}

/// An entry of `dependencies`, as the render has changed it.
#[derive(Clone, Copy)]
pub(crate) struct ListedDependency<'a> {
    pub declared: &'a Dependency,
    pub name: &'a str,
    pub enabled: bool,
    /// How often the import step reached it. Values are imported only the first time.
    pub imports: usize,
}

impl<'a> ChartGraph<'a> {
    pub const ROOT: NodeId = 0;

    pub(super) fn new(cx: Context<'a>, chart: &'a Chart, sources: &'a Sources) -> Result<Self> {
        let mut graph = Self {
            cx,
            store: chart.store(),
            sources,
            nodes: Vec::new(),
            lists: Vec::new(),
            listed: Vec::new(),
            visits: 0.into(),
        };
        graph.add_unit(chart.unit_index(), None)?;
        Ok(graph)
    }

    pub fn node(&self, id: NodeId) -> &ChartNode<'a> {
        &self.nodes[id]
    }

    /// The path that names the chart's files, such as `app/charts/db`.
    pub fn path(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        match node.parent {
            Some(parent) => [&self.path(parent), "/charts/", node.name].concat(),
            None => node.name.to_owned(),
        }
    }

    /// The chart's `dependencies`, unless it has no such list.
    pub fn dependencies(
        &self,
        id: NodeId,
    ) -> Option<impl ExactSizeIterator<Item = ListedDependency<'a>>> {
        let list = self.lists[self.nodes[id].list].as_ref()?;
        Some(list.iter().map(|&at| self.listed[at]))
    }

    /// Every chart, each before its subcharts.
    pub fn preorder(&self) -> Vec<NodeId> {
        let (mut order, mut pending) = (Vec::new(), vec![Self::ROOT]);
        while let Some(id) = pending.pop() {
            order.push(id);
            pending.extend(self.nodes[id].children.iter().rev());
        }
        order
    }

    fn add_unit(&mut self, unit_index: usize, parent: Option<NodeId>) -> Result<NodeId> {
        let unit = &self.store.units[unit_index];
        let metadata = &unit.metadata;
        let entry = |declared: &'a Dependency| ListedDependency {
            declared,
            name: &declared.name,
            enabled: declared.enabled,
            imports: 0,
        };
        let entries = metadata
            .lists_dependencies()
            .then(|| metadata.dependencies.iter().map(entry).collect());
        let list = self.add_list(entries);
        let id = self.add(ChartNode {
            unit,
            unit_index,
            name: &metadata.name,
            children: Vec::new(),
            parent,
            list,
            merged_defaults: None,
        })?;
        for &subchart in &unit.subcharts {
            let child = self.add_unit(subchart, Some(id))?;
            self.nodes[id].children.push(child);
        }
        Ok(id)
    }

    fn add(&mut self, node: ChartNode<'a>) -> Result<NodeId> {
        self.nodes.push(node);
        self.visit()?;
        Ok(self.nodes.len() - 1)
    }

    /// Counts a node against the limit, when it is made and each time a walk reaches it.
    pub(super) fn visit(&self) -> Result<()> {
        self.visits.set(self.visits.get() + 1);
        if self.visits.get() > MAX_NODES {
            let message =
                format!("with its aliases, the chart has more than {MAX_NODES} subcharts");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    fn add_list(&mut self, entries: Option<Vec<ListedDependency<'a>>>) -> usize {
        let first = self.listed.len();
        self.lists.push(entries.as_ref().map(|entries| (first..first + entries.len()).collect()));
        self.listed.extend(entries.into_iter().flatten());
        self.lists.len() - 1
    }

    /// Replaces each listed subchart with a copy for each entry that names it. The others come first.
    pub(super) fn apply_aliases(&mut self, id: NodeId, list: &[usize]) -> Result<()> {
        let mut by_name = foldhash::HashMap::<_, Vec<_>>::default();
        for &child in &self.nodes[id].children {
            by_name.entry(self.nodes[child].name).or_default().push(child);
        }
        let (mut copies, mut replaced) = (Vec::new(), foldhash::HashSet::default());
        for &at in list {
            let ListedDependency { declared, name, .. } = self.listed[at];
            let same_name = by_name.get(name).into_iter().flatten().copied();
            let matching: Vec<_> = same_name
                .filter(|&child| is_compatible(declared, self.nodes[child].unit))
                .collect();
            self.listed[at].name = declared.effective_name();
            if let Some(&original) = matching.first() {
                copies.push(self.copy_as(original, declared.effective_name())?);
            }
            replaced.extend(matching);
        }
        let children = &mut self.nodes[id].children;
        children.retain(|child| !replaced.contains(child));
        children.extend(copies);
        self.set_parent_of_children(id);
        Ok(())
    }

    fn copy_as(&mut self, original: NodeId, name: &'a str) -> Result<NodeId> {
        let mut copy = ChartNode { name, ..self.nodes[original].clone() };
        if !self.cx.helm().copies_aliased_dependencies() {
            self.lists.push(self.lists[copy.list].clone());
            return self.add(ChartNode { list: self.lists.len() - 1, ..copy });
        }
        copy.list = self.add_list(self.dependencies(original).map(Iterator::collect));
        for child in &mut copy.children {
            *child = self.add(self.nodes[*child].clone())?;
        }
        let id = self.add(copy)?;
        self.set_parent_of_children(id);
        Ok(id)
    }

    pub(super) fn set_parent_of_children(&mut self, id: NodeId) {
        for child in self.nodes[id].children.clone() {
            self.nodes[child].parent = Some(id);
        }
    }
}

fn is_compatible(dependency: &Dependency, unit: &Unit) -> bool {
    match (Constraint::parse(&dependency.version), Version::parse(&unit.metadata.version)) {
        (Ok(constraint), Ok(version)) => constraint.matches(&version),
        _ => false,
    }
}
