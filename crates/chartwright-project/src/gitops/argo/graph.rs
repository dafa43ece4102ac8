//! Which Application leads to which. Each is expanded once, however many lead to it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use chartwright_template::threads;
use chartwright_yaml::Dialect;
use chartwright_yaml::internal::TreeInternals;

use super::entries::Entry;
use super::{Argo, Declared, Expansion, MOST_APPLICATIONS};
use crate::paths::tidy;
use crate::{Found, Place, Problem};

const DEEPEST_NESTING: usize = 32;
/// Most of the time goes to waiting for git and kustomize.
const AT_ONCE: usize = 8;

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    numbers: HashMap<(Option<Place>, String), usize>,
    entries: Vec<(PathBuf, Vec<usize>)>,
}

pub(super) struct Node {
    pub declared: Declared,
    /// Its kind, name and `spec`.
    pub content: String,
    pub found: Found,
    pub children: Vec<usize>,
    folders: Vec<PathBuf>,
}

/// An entry that no Application applies.
pub(super) struct Root<'g> {
    pub path: &'g Path,
    pub nodes: &'g [usize],
    /// Those, and all that they lead to.
    pub reached: Vec<usize>,
}

impl Graph {
    /// Adds entries and all that they lead to, level by level.
    pub fn expand(&mut self, entries: Vec<Entry>, argo: &Argo<'_>) {
        let mut start = self.nodes.len();
        for Entry { path, declared } in entries {
            let numbers = declared.into_iter().map(|it| self.add(it)).collect();
            self.entries.push((path, numbers));
        }
        for depth in 0.. {
            let level = &self.nodes[start..];
            let Some(first) = level.first() else { break };
            if depth > DEEPEST_NESTING || self.nodes.len() > MOST_APPLICATIONS {
                let message =
                    "Applications lead to further Applications without end, as in a cycle";
                let problem = first.declared.object.get("metadata.name").problem(message);
                return self.nodes[start].found.problems.push(problem);
            }
            level.iter().for_each(|node| argo.recognise_sources(&node.declared));
            let expand = |at: usize| match &level[at].declared {
                set if set.is_set() => argo.application_set(set),
                application => argo.application(application),
            };
            let expansions = threads::map_until(AT_ONCE, level.len(), expand, |_| false);
            for Expansion { found, children, folders } in expansions {
                let children = children.into_iter().map(|it| self.add(it)).collect();
                let node = &mut self.nodes[start];
                (node.found, node.children) = (found, children);
                node.folders = folders.iter().map(|it| tidy(it)).collect();
                start += 1;
            }
        }
    }

    fn add(&mut self, declared: Declared) -> usize {
        let object = &declared.object;
        let spec = object.tree.get("spec").map(|it| it.to_yaml(Dialect::V2)).unwrap_or_default();
        let content = format!("{} {}\n{spec}", object.kind(), object.name());
        *self.numbers.entry((object.get("spec").place(), content.clone())).or_insert_with(|| {
            let (found, children, folders) = Default::default();
            self.nodes.push(Node { declared, content, found, children, folders });
            self.nodes.len() - 1
        })
    }

    /// The folders of this repository that Applications use.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.nodes.iter().flat_map(|node| &node.folders)
    }

    /// An entry in the folder of another Application counts only as that one applies it: it may
    /// be patched, or left out.
    pub fn roots(&self, repository: &Path) -> Vec<Root<'_>> {
        let mut appliers = HashMap::<&Path, Vec<usize>>::new();
        for (number, node) in self.nodes.iter().enumerate() {
            let applies = !node.children.is_empty();
            let folders = node.folders.iter().filter(|it| applies && *it != repository);
            folders.for_each(|folder| appliers.entry(folder).or_default().push(number));
        }
        let roots = self.entries.iter().filter_map(|(path, nodes)| {
            let (mut reached, mut seen) =
                (nodes.clone(), HashSet::<usize>::from_iter(nodes.iter().copied()));
            let mut at = 0;
            while let Some(&number) = reached.get(at) {
                reached.extend(self.nodes[number].children.iter().filter(|it| seen.insert(**it)));
                at += 1;
            }
            let mut above = path.ancestors().filter_map(|it| appliers.get(it)).flatten();
            above.all(|it| seen.contains(it)).then_some(Root { path, nodes, reached })
        });
        roots.collect()
    }

    /// Applications that apply each other. It is usual, and works, that one applies itself or the
    /// ApplicationSet that generates it.
    pub fn cycles(&self, starts: impl Iterator<Item = usize>) -> Vec<Problem> {
        let (mut problems, mut seen) = (Vec::new(), HashSet::new());
        for start in starts {
            let mut path =
                Vec::from_iter(seen.insert(start).then(|| (start, self.applied_by(start))));
            let mut depths = HashMap::from([(start, 0)]);
            while let Some((number, children)) = path.last_mut() {
                let number = *number;
                let Some(child) = children.next() else {
                    depths.remove(&number);
                    path.pop();
                    continue;
                };
                if let Some(&depth) = depths.get(&child) {
                    let cycle = path[depth..].iter().map(|it| it.0).chain([child]);
                    let names =
                        Vec::from_iter(cycle.map(|it| self.nodes[it].declared.object.name()));
                    let message = format!(
                        "these Applications apply each other in a cycle: {}",
                        names.join(" → ")
                    );
                    problems.push(
                        self.nodes[number].declared.object.get("spec.source.path").problem(message),
                    );
                } else if seen.insert(child) {
                    depths.insert(child, path.len());
                    path.push((child, self.applied_by(child)));
                }
            }
        }
        problems
    }

    fn applied_by(&self, number: usize) -> impl Iterator<Item = usize> {
        let node = &self.nodes[number];
        node.children.iter().copied().filter(move |&child| {
            let child = &self.nodes[child];
            let is_same = child.declared.object.name() == node.declared.object.name();
            !child.declared.is_set() && !is_same && child.folders != node.folders
        })
    }
}
