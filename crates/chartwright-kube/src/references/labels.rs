//! Selectors, and finding what they match without trying every object.

use std::collections::HashMap;

use super::index::is_service;
use crate::field::Field;
use crate::object::Object;
use crate::object_set::ObjectSet;
use crate::selector::{Requirement, label};

/// A selector with more candidates is about no one component, and is not judged.
const MOST_CANDIDATES: usize = 128;
/// Controllers put these on pods.
const ADDED_LABELS: [&str; 7] = [
    "statefulset.kubernetes.io/pod-name",
    "apps.kubernetes.io/pod-index",
    "controller-revision-hash",
    "pod-template-hash",
    "rollouts-pod-template-hash",
    "job-name",
    "batch.kubernetes.io/job-name",
];

/// A Service, or the pods of one workload.
#[derive(Clone, Copy)]
pub(super) struct Labelled<'a> {
    pub object: &'a Object<'a>,
    pub namespace: &'a str,
    pub labels: Field<'a>,
    pub spec: Field<'a>,
}

impl<'a> Labelled<'a> {
    /// `holder` has the `metadata` and the `spec`.
    pub fn new(object: &'a Object<'a>, holder: Field<'a>, objects: &'a ObjectSet) -> Self {
        let (labels, spec) = (holder.at("metadata.labels"), holder.get("spec"));
        Labelled { object, namespace: objects.namespace_of(object), labels, spec }
    }

    pub fn is_test(&self) -> bool {
        self.object.hook.iter().flat_map(|it| &it.events).any(|it| it.starts_with("test"))
    }

    /// Whether the pods run to completion.
    pub fn is_task(&self) -> bool {
        matches!(self.object.kind, "Job" | "CronJob") || self.is_test()
    }
}

/// One condition of a selector.
pub(super) struct Term<'a> {
    pub requirement: Requirement<'a>,
    /// Where the label's name is written.
    pub key: Field<'a>,
    pub values: Vec<Field<'a>>,
}

impl Term<'_> {
    pub fn admits(&self, it: &Labelled<'_>) -> bool {
        self.requirement.admits(label(it.labels, self.requirement.key))
    }
}

pub(super) struct Selector<'a> {
    pub field: Field<'a>,
    pub terms: Vec<Term<'a>>,
    /// The fields that say where it looks, each with its namespace. It looks everywhere if there
    /// are none.
    pub namespaces: Vec<(Field<'a>, &'a str)>,
}

impl<'a> Selector<'a> {
    pub fn new(from: &Object<'a>, field: Field<'a>, objects: &'a ObjectSet) -> Selector<'a> {
        let labels = if is_service(from) { field } else { field.get("matchLabels") };
        let labels = labels.entries().map(|(key, value)| Term {
            requirement: Requirement::equals(key, value.text()),
            key: value,
            values: vec![value],
        });
        let expressions = field.get("matchExpressions").items().map(|it| Term {
            requirement: Requirement::new(it),
            key: it.get("key"),
            values: it.get("values").items().collect(),
        });
        let terms = labels.chain(expressions);
        let terms = terms.filter(|it| !ADDED_LABELS.contains(&it.requirement.key)).collect();

        let holder = field.parent().unwrap_or(field);
        let scope = holder.get("namespaceSelector");
        let listed = scope.get("matchNames").items().chain(holder.get("namespaces").items());
        let mut namespaces: Vec<_> = listed.map(|it| (it, it.text())).collect();
        let is_monitor = from.kind.ends_with("Monitor");
        if scope.get("any").is_true() || scope.is_present() && !is_monitor {
            namespaces.clear();
        } else if namespaces.is_empty() {
            namespaces.push((from.root.at("metadata.namespace"), objects.namespace_of(from)));
        }
        Selector { field, terms, namespaces }
    }

    pub fn admits_labels(&self, it: &Labelled<'_>) -> bool {
        self.terms.iter().all(|term| term.admits(it))
    }

    pub fn looks_in(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || self.namespaces.iter().any(|it| it.1 == namespace)
    }
}

pub(super) struct LabelledSet<'a> {
    pub all: Vec<Labelled<'a>>,
    by_label: HashMap<(&'a str, &'a str), Vec<usize>>,
}

impl<'a> LabelledSet<'a> {
    pub fn new(all: Vec<Labelled<'a>>) -> LabelledSet<'a> {
        let mut by_label = HashMap::<_, Vec<_>>::new();
        for (position, it) in all.iter().enumerate() {
            for (key, value) in it.labels.entries() {
                by_label.entry((key, value.text())).or_default().push(position);
            }
        }
        LabelledSet { all, by_label }
    }

    pub fn has_label(&self, key: &'a str, value: &'a str) -> bool {
        self.by_label.contains_key(&(key, value))
    }

    /// There is no answer for a selector that demands no value, or that has too many candidates.
    pub fn matching(&self, selector: &Selector<'a>) -> Option<Vec<Labelled<'a>>> {
        let holders = |term: &Term<'a>| -> Vec<&Vec<usize>> {
            let Requirement { key, values, .. } = &term.requirement;
            values.iter().filter_map(|value| self.by_label.get(&(*key, *value))).collect()
        };
        let count = |lists: &Vec<&Vec<usize>>| lists.iter().map(|it| it.len()).sum::<usize>();
        let demands = selector.terms.iter().filter(|it| it.requirement.operator == "In");
        let fewest = demands.map(holders).min_by_key(count)?;
        let candidates = fewest.iter().copied().flatten().map(|&at| self.all[at]);
        let matched = candidates.filter(|it| selector.looks_in(it.namespace));
        (count(&fewest) <= MOST_CANDIDATES)
            .then(|| matched.filter(|it| selector.admits_labels(it)).collect())
    }
}
