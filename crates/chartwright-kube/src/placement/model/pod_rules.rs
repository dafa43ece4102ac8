//! What a pod asks about other pods: affinity, anti-affinity and topology spread.

use std::collections::BTreeSet;

use super::{Inventory, Labels, Pod};
use crate::field::Field;
use crate::selector::{LabelSelector, PREFERRED, REQUIRED, Requirement};

pub(crate) struct PodRules<'a> {
    pub affinity: Vec<PodTerm<'a>>,
    pub anti_affinity: Vec<PodTerm<'a>>,
    /// The constraints with `DoNotSchedule`.
    pub spreads: Vec<Spread<'a>>,
    /// Preferred terms and soft spread constraints. The weight is negative for pods to avoid.
    pub preferences: Vec<(f64, PodTerm<'a>)>,
}

/// Some pods, and the node label whose value makes a domain.
pub(crate) struct PodTerm<'a> {
    pub field: Field<'a>,
    pub topology_key: &'a str,
    pub pods: PodSelector<'a>,
}

/// Selects pods by their labels and their namespace.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PodSelector<'a> {
    /// With none, no pod is selected.
    labels: Option<LabelSelector<'a>>,
    namespaces: Vec<&'a str>,
    namespace_selector: Option<LabelSelector<'a>>,
}

pub(crate) struct Spread<'a> {
    pub term: PodTerm<'a>,
    pub max_skew: i64,
    pub min_domains: i64,
    /// Whether nodes that the pod does not select are left out of the count.
    pub honours_affinity: bool,
    /// Whether nodes that the pod does not tolerate are left out of the count.
    pub honours_taints: bool,
}

impl<'a> PodRules<'a> {
    /// `namespace` and `labels` are those of the pod whose `spec` this is.
    pub fn new(spec: Field<'a>, namespace: &'a str, labels: &Labels<'a>) -> PodRules<'a> {
        let term = |field| PodTerm::new(field, namespace, labels);
        let weighted = |rules: Field<'a>, sign: f64| {
            rules.get(PREFERRED).items().map(move |item| {
                (
                    sign * item.get("weight").number().unwrap_or_default(),
                    term(item.get("podAffinityTerm")),
                )
            })
        };
        let (towards, away) =
            (spec.at("affinity.podAffinity"), spec.at("affinity.podAntiAffinity"));
        let (hard, soft): (Vec<_>, Vec<_>) = spec
            .get("topologySpreadConstraints")
            .items()
            .partition(|spread| spread.get("whenUnsatisfiable").text() == "DoNotSchedule");
        let soft = soft.into_iter().map(|spread| (-100.0, term(spread)));
        PodRules {
            affinity: towards.get(REQUIRED).items().map(term).collect(),
            anti_affinity: away.get(REQUIRED).items().map(term).collect(),
            spreads: hard.into_iter().map(term).map(Spread::new).collect(),
            preferences: weighted(towards, 1.0).chain(weighted(away, -1.0)).chain(soft).collect(),
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = &PodTerm<'a>> {
        let spreads = self.spreads.iter().map(|spread| &spread.term);
        let preferences = self.preferences.iter().map(|(_, term)| term);
        self.affinity.iter().chain(&self.anti_affinity).chain(spreads).chain(preferences)
    }
}

impl<'a> PodTerm<'a> {
    fn new(field: Field<'a>, namespace: &'a str, labels: &Labels<'a>) -> PodTerm<'a> {
        let selector =
            |key| Some(field.get(key)).filter(|field| field.is_present()).map(LabelSelector::new);
        let own_labels = |keys, operator| {
            field.get(keys).strings().filter_map(move |key| {
                Some(Requirement { key, operator, values: vec![labels.get(key)?] })
            })
        };
        let mut pods = PodSelector {
            labels: selector("labelSelector"),
            namespaces: field.get("namespaces").strings().collect(),
            namespace_selector: selector("namespaceSelector"),
        };
        if let Some(selector) = &mut pods.labels {
            selector.requirements.extend(own_labels("matchLabelKeys", "In"));
            selector.requirements.extend(own_labels("mismatchLabelKeys", "NotIn"));
        }
        if pods.namespaces.is_empty() && pods.namespace_selector.is_none() {
            pods.namespaces.push(namespace);
        }
        PodTerm { field, topology_key: field.get("topologyKey").text(), pods }
    }

    pub fn requirements(&self) -> impl Iterator<Item = &Requirement<'a>> {
        self.pods.requirements()
    }
}

impl<'a> PodSelector<'a> {
    pub fn requirements(&self) -> impl Iterator<Item = &Requirement<'a>> {
        self.labels.iter().flat_map(|selector| &selector.requirements)
    }

    /// The namespaces that the pods must be in, unless a selector chooses them.
    pub fn only_namespaces(&self) -> Option<BTreeSet<&'a str>> {
        self.namespace_selector.is_none().then(|| self.namespaces.iter().copied().collect())
    }

    pub fn selects(&self, pod: Pod<'_>, inventory: &Inventory<'_>) -> bool {
        let namespace = pod.workload.namespace;
        let selects_namespace = |selector: &LabelSelector<'_>| {
            selector.matches(|key| inventory.namespace_label(namespace, key))
        };
        self.labels.is_some()
            && self.requirements().all(|rule| rule.admits(pod.label(rule.key).as_deref()))
            && (self.namespaces.contains(&namespace)
                || self.namespace_selector.as_ref().is_some_and(selects_namespace))
    }
}

impl<'a> Spread<'a> {
    fn new(mut term: PodTerm<'a>) -> Spread<'a> {
        // Unlike in an affinity term, an empty selector counts no pod.
        term.pods.labels.take_if(|selector| selector.requirements.is_empty());
        let field = term.field;
        Spread {
            term,
            max_skew: field.get("maxSkew").int().unwrap_or(1),
            min_domains: field.get("minDomains").int().unwrap_or(1),
            honours_affinity: field.get("nodeAffinityPolicy").text() != "Ignore",
            honours_taints: field.get("nodeTaintsPolicy").text() == "Honor",
        }
    }
}
