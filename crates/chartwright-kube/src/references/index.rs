//! The objects of a release, arranged for following links.

use std::collections::{HashMap, HashSet};

use super::MOST_EXPLAINED;
use super::labels::{Labelled, LabelledSet, Selector};
use super::run_time::RunTime;
use super::table::{self, Reference, Selects, is_cluster_wide, pod_template};
use crate::field::Field;
use crate::object::Object;
use crate::object_set::ObjectSet;

/// A kind, a namespace and a name.
type Identity<'a> = (&'a str, &'a str, &'a str);

pub(super) struct Index<'a> {
    pub objects: &'a ObjectSet,
    /// What the cluster has already.
    pub existing: Vec<Object<'a>>,
    pub references: Vec<Reference<'a>>,
    pub selections: Vec<Selection<'a>>,
    pub pods: LabelledSet<'a>,
    pub services: LabelledSet<'a>,
    pub run_time: RunTime<'a>,
    by_identity: HashMap<Identity<'a>, &'a Object<'a>>,
    in_cluster: HashSet<Identity<'a>>,
    referenced: HashSet<(&'a str, &'a str)>,
    /// The same, each after the kind that refers to it. All workloads count as `Pod`.
    uses: HashSet<(&'a str, &'a str, &'a str)>,
    refused: HashSet<(&'a str, &'a str)>,
    namespaces: HashSet<&'a str>,
    stems: Vec<&'a str>,
    /// For each object, the place in `selections` of what it is about.
    subjects: HashMap<*const Object<'a>, usize>,
    /// For each workload, the ports of the Services that select it.
    service_ports: HashMap<*const Object<'a>, Vec<Field<'a>>>,
}

/// A selector with what it matches.
pub(super) struct Selection<'a> {
    pub from: &'a Object<'a>,
    pub selects: Selects,
    pub selector: Selector<'a>,
    pub matched: Vec<Labelled<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(
        objects: &'a ObjectSet,
        existing: Vec<Object<'a>>,
        refused: &HashSet<&str>,
        stems: Vec<&'a str>,
    ) -> Self {
        let all = objects.all();
        let identity = |it: &Object<'a>| identity(it.kind, objects.namespace_of(it), it.name);
        let labelled = |object, holder| Labelled::new(object, holder, objects);
        let pods = all.iter().filter_map(|it| Some(labelled(it, pod_template(it)?)));
        let services = all.iter().filter(|it| is_service(it)).map(|it| labelled(it, it.root));
        let references: Vec<_> = all.iter().flat_map(table::references).collect();
        let is_refused = |it: &&Object<'a>| !refused.is_empty() && refused.contains(&*it.id());
        let mut index = Index {
            objects,
            pods: LabelledSet::new(pods.collect()),
            services: LabelledSet::new(services.collect()),
            run_time: RunTime::new(all),
            by_identity: all.iter().map(|it| (identity(it), it)).collect(),
            in_cluster: existing.iter().map(identity).collect(),
            referenced: references.iter().map(|it| (it.kind, it.name.text())).collect(),
            refused: all.iter().filter(is_refused).map(|it| (it.kind, it.name)).collect(),
            uses: references.iter().map(|it| (user(it), it.kind, it.name.text())).collect(),
            namespaces: all
                .iter()
                .filter_map(|it| it.namespace)
                .chain([objects.namespace()])
                .collect(),
            stems,
            selections: Vec::new(),
            subjects: HashMap::new(),
            service_ports: HashMap::new(),
            references,
            existing,
        };
        for from in all {
            table::selectors(from).into_iter().for_each(|(at, what)| index.select(from, at, what));
        }
        index
    }

    fn select(&mut self, from: &'a Object<'a>, field: Field<'a>, selects: Selects) {
        let selector = Selector::new(from, field, self.objects);
        let Some(matched) = self.candidates(selects).matching(&selector) else { return };
        if matches!(selects, Selects::Pods | Selects::Services) {
            self.subjects.insert(from, self.selections.len());
        }
        for pods in matched.iter().filter(|_| is_service(from)) {
            let ports = self.service_ports.entry(pods.object).or_default();
            ports.extend(from.root.at("spec.ports").items().take(MOST_EXPLAINED - ports.len()));
        }
        self.selections.push(Selection { from, selects, selector, matched });
    }

    pub fn candidates(&self, selects: Selects) -> &LabelledSet<'a> {
        if selects == Selects::Services { &self.services } else { &self.pods }
    }

    /// The pods or Services that an object is about.
    pub fn selected_by(&self, object: &'a Object<'a>) -> &[Labelled<'a>] {
        let position = self.subjects.get(&std::ptr::from_ref(object));
        position.map_or(&[], |&at| &self.selections[at].matched)
    }

    pub fn service_ports(&self, pods: &Labelled<'a>) -> &[Field<'a>] {
        self.service_ports.get(&std::ptr::from_ref(pods.object)).map_or(&[], Vec::as_slice)
    }

    /// The selections of what the objects of one kind are about.
    pub fn subjects_of(&self, kind: &str) -> impl Iterator<Item = &Selection<'a>> {
        self.selections
            .iter()
            .filter(move |it| it.from.kind == kind && it.selects != Selects::Peers)
    }

    pub fn get(&self, kind: &str, namespace: &str, name: &str) -> Option<&'a Object<'a>> {
        self.by_identity.get(&identity(kind, namespace, name)).copied()
    }

    pub fn is_in_cluster(&self, kind: &str, namespace: &str, name: &str) -> bool {
        self.in_cluster.contains(&identity(kind, namespace, name))
    }

    pub fn namespace_of(&self, reference: &Reference<'a>) -> &'a str {
        reference.namespace().text_or(self.objects.namespace())
    }

    /// The object of the release that a reference names, if the server accepts it.
    pub fn target(&self, reference: &Reference<'a>) -> Option<&'a Object<'a>> {
        let target = self.get(reference.kind, self.namespace_of(reference), reference.name.text());
        target.filter(|it| !self.is_refused(it))
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &'a Object<'a>> {
        self.objects.all().iter().filter(move |it| it.kind == kind)
    }

    /// The objects that a reference could name.
    pub fn in_reach_of(&self, reference: &Reference<'a>) -> impl Iterator<Item = &'a Object<'a>> {
        let namespace = self.namespace_of(reference);
        self.of_kind(reference.kind).filter(move |it| {
            is_cluster_wide(it.kind) || self.objects.namespace_of(it) == namespace
        })
    }

    /// Whether the release has objects there.
    pub fn has_namespace(&self, namespace: &str) -> bool {
        self.namespaces.contains(namespace)
    }

    /// Whether a name has a word that the release's names are built from.
    pub fn may_be_computed(&self, name: &str) -> bool {
        let name = format!("-{name}-");
        let services = self.services.all.iter().filter_map(|it| it.object.name.split('-').next());
        self.stems.iter().copied().chain(services).any(|it| name.contains(&format!("-{it}-")))
    }

    pub fn is_used_by(&self, kind: &'a str, object: &Object<'a>) -> bool {
        self.uses.contains(&(kind, object.kind, object.name))
    }

    /// Whether an object of the same kind as the referring one refers to it.
    pub fn is_used_like(&self, reference: &Reference<'a>, object: &Object<'a>) -> bool {
        self.is_used_by(user(reference), object)
    }

    /// Whether any object has its name in a reference.
    pub fn is_referenced(&self, object: &Object<'a>) -> bool {
        self.referenced.contains(&(object.kind, object.name))
    }

    pub fn is_refused(&self, object: &Object<'a>) -> bool {
        self.refused.contains(&(object.kind, object.name))
    }
}

fn user<'a>(reference: &Reference<'a>) -> &'a str {
    if pod_template(reference.from).is_some() { "Pod" } else { reference.from.kind }
}

fn identity<'i>(kind: &'i str, namespace: &'i str, name: &'i str) -> Identity<'i> {
    (kind, if is_cluster_wide(kind) { "" } else { namespace }, name)
}

pub(super) fn is_service(object: &Object<'_>) -> bool {
    object.kind == "Service" && object.group().is_empty()
}

pub(super) fn is_headless(service: &Object<'_>) -> bool {
    service.root.at("spec.clusterIP").text() == "None"
}
