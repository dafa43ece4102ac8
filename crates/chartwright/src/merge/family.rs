//! The charts of one render, under the names that they go by in it.

use chartwright_template::{Context, Map};

use crate::chart::{Store, Unit};
use crate::semver::{Constraint, Version};
use crate::{Chart, Dependency, Error, ErrorKind, Result, Sources};

/// Aliases of aliases multiply, so a few small files could otherwise stand for millions of charts.
const MAX_MEMBERS: usize = 50_000;

pub(crate) type MemberId = usize;

/// A graph rather than a tree: under Helm 3, two aliases of a chart share what lies below it, and
/// what is done for one shows in the other.
pub(crate) struct Family<'a> {
    pub(super) cx: Context<'a>,
    pub(super) store: &'a Store,
    pub(super) sources: &'a Sources,
    pub(super) members: Vec<Member<'a>>,
    /// Each is the `dependencies` of one or more members, as positions in `listed`.
    pub(super) lists: Vec<Option<Vec<usize>>>,
    pub(super) listed: Vec<Listed<'a>>,
    visits: std::cell::Cell<usize>,
}

#[derive(Clone)]
pub(crate) struct Member<'a> {
    pub unit: &'a Unit,
    pub name: &'a str,
    pub children: Vec<MemberId>,
    pub(super) parent: Option<MemberId>,
    pub(super) list: usize,
    /// The defaults once those of the subcharts and the imports are part of them.
    pub(super) baked_defaults: Option<Map<'a>>,
}

/// An entry of `dependencies`, as the render has changed it.
#[derive(Clone, Copy)]
pub(crate) struct Listed<'a> {
    pub declared: &'a Dependency,
    pub name: &'a str,
    pub enabled: bool,
    /// How often its values were due to be imported. Only the first time counts.
    pub imports: usize,
}

impl<'a> Family<'a> {
    pub const ROOT: MemberId = 0;

    pub(super) fn new(cx: Context<'a>, chart: &'a Chart, sources: &'a Sources) -> Result<Self> {
        let mut family = Self {
            cx,
            store: chart.store(),
            sources,
            members: Vec::new(),
            lists: Vec::new(),
            listed: Vec::new(),
            visits: 0.into(),
        };
        family.add_unit(chart.unit(), None)?;
        Ok(family)
    }

    pub fn member(&self, id: MemberId) -> &Member<'a> {
        &self.members[id]
    }

    /// The path that names the member's files, such as `app/charts/db`.
    pub fn path(&self, id: MemberId) -> String {
        let member = &self.members[id];
        match member.parent {
            Some(parent) => [&self.path(parent), "/charts/", member.name].concat(),
            None => member.name.to_owned(),
        }
    }

    /// The member's `dependencies`, unless it has no such list.
    pub fn dependencies(&self, id: MemberId) -> Option<impl ExactSizeIterator<Item = Listed<'a>>> {
        let list = self.lists[self.members[id].list].as_ref()?;
        Some(list.iter().map(|&at| self.listed[at]))
    }

    /// Every member, each before its subcharts.
    pub fn preorder(&self) -> Vec<MemberId> {
        let (mut order, mut pending) = (Vec::new(), vec![Self::ROOT]);
        while let Some(id) = pending.pop() {
            order.push(id);
            pending.extend(self.members[id].children.iter().rev());
        }
        order
    }

    fn add_unit(&mut self, unit: &'a Unit, parent: Option<MemberId>) -> Result<MemberId> {
        let metadata = &unit.metadata;
        let entry = |declared: &'a Dependency| Listed {
            declared,
            name: &declared.name,
            enabled: declared.enabled,
            imports: 0,
        };
        let entries = metadata
            .lists_dependencies()
            .then(|| metadata.dependencies.iter().map(entry).collect());
        let list = self.add_list(entries);
        let id = self.add(Member {
            unit,
            name: &metadata.name,
            children: Vec::new(),
            parent,
            list,
            baked_defaults: None,
        })?;
        for &subchart in &unit.subcharts {
            let child = self.add_unit(&self.store.units[subchart], Some(id))?;
            self.members[id].children.push(child);
        }
        Ok(id)
    }

    fn add(&mut self, member: Member<'a>) -> Result<MemberId> {
        self.members.push(member);
        self.visit()?;
        Ok(self.members.len() - 1)
    }

    /// Counts a member that is made, or met again on another path.
    pub(super) fn visit(&self) -> Result<()> {
        self.visits.set(self.visits.get() + 1);
        if self.visits.get() > MAX_MEMBERS {
            let message =
                format!("with its aliases, the chart has more than {MAX_MEMBERS} subcharts");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    fn add_list(&mut self, entries: Option<Vec<Listed<'a>>>) -> usize {
        let first = self.listed.len();
        self.lists.push(entries.as_ref().map(|entries| (first..first + entries.len()).collect()));
        self.listed.extend(entries.into_iter().flatten());
        self.lists.len() - 1
    }

    /// Replaces each listed subchart with a copy for each entry that names it. The others come first.
    pub(super) fn apply_aliases(&mut self, id: MemberId, list: &[usize]) -> Result<()> {
        let mut by_name = foldhash::HashMap::<_, Vec<_>>::default();
        for &child in &self.members[id].children {
            by_name.entry(self.members[child].name).or_default().push(child);
        }
        let (mut copies, mut replaced) = (Vec::new(), foldhash::HashSet::default());
        for &at in list {
            let Listed { declared, name, .. } = self.listed[at];
            let namesakes = by_name.get(name).into_iter().flatten().copied();
            let matching: Vec<_> = namesakes
                .filter(|&child| is_compatible(declared, self.members[child].unit))
                .collect();
            self.listed[at].name = declared.effective_name();
            if let Some(&original) = matching.first() {
                copies.push(self.copy_as(original, declared.effective_name())?);
            }
            replaced.extend(matching);
        }
        let children = &mut self.members[id].children;
        children.retain(|child| !replaced.contains(child));
        children.extend(copies);
        self.adopt_children(id);
        Ok(())
    }

    fn copy_as(&mut self, original: MemberId, name: &'a str) -> Result<MemberId> {
        let mut copy = Member { name, ..self.members[original].clone() };
        if !self.cx.helm().copies_aliased_dependencies() {
            self.lists.push(self.lists[copy.list].clone());
            return self.add(Member { list: self.lists.len() - 1, ..copy });
        }
        copy.list = self.add_list(self.dependencies(original).map(Iterator::collect));
        for child in &mut copy.children {
            *child = self.add(self.members[*child].clone())?;
        }
        let id = self.add(copy)?;
        self.adopt_children(id);
        Ok(id)
    }

    pub(super) fn adopt_children(&mut self, id: MemberId) {
        for child in self.members[id].children.clone() {
            self.members[child].parent = Some(id);
        }
    }
}

fn is_compatible(dependency: &Dependency, unit: &Unit) -> bool {
    match (Constraint::parse(&dependency.version), Version::parse(&unit.metadata.version)) {
        (Ok(constraint), Ok(version)) => constraint.matches(&version),
        _ => false,
    }
}
