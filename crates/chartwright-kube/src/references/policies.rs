//! NetworkPolicies that open a port which their pods do not have, and leave the real one shut.

use std::collections::HashMap;

use super::index::{Index, Selection};
use super::labels::Labelled;
use super::overlaps::{namesake, too_broad};
use super::ports::{
    declared, is_auxiliary, is_port, listens_on, number_of, serves, target_of, unknown_port,
};
use super::table::{Selects, fields_at};
use super::{BrokenLink, Holds, MOST_EXPLAINED, at_link};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

type ByWorkload<'a> = HashMap<*const Object<'a>, Vec<Field<'a>>>;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let policies = index.selections.iter().filter(|it| it.from.kind == "NetworkPolicy");
    let ingress_rules = by_workload(index.subjects_of("NetworkPolicy"), "spec.ingress.*");
    let mut links = Vec::new();
    for policy in policies.filter(|it| !it.matched.iter().any(|it| index.is_refused(it.object))) {
        let root = policy.from.root;
        let of_pods = |all: &ByWorkload<'a>| -> Vec<_> {
            let lists =
                policy.matched.iter().filter_map(|it| all.get(&std::ptr::from_ref(it.object)));
            lists.flatten().copied().take(MOST_EXPLAINED).collect()
        };
        // The ports of an egress rule are those of its peer.
        let rule = policy.selector.field.ancestors().nth(2).filter(|it| it.get("to").len() == 1);
        let (wanted, rules) = match (policy.selects, rule) {
            (Selects::Pods, _) => {
                (fields_at(root, "spec.ingress.*.ports.*.port"), of_pods(&ingress_rules))
            }
            (_, Some(rule)) => (fields_at(rule, "ports.*.port"), fields_at(root, "spec.egress.*")),
            _ => continue,
        };
        let known = policy.matched.iter().flat_map(|it| declared(it.spec));
        let shut: Vec<_> = known.filter(|port| !rules.iter().any(|it| opens(*it, *port))).collect();
        let service_ports = policy.matched.iter().flat_map(|it| index.service_ports(it));
        let service_ports = Vec::from_iter(service_ports.copied().take(MOST_EXPLAINED));
        let is_all_open = rules.iter().any(|it| !it.get("ports").is_set());
        let may_be_meant = |number| {
            is_all_open
                || policy.selects != Selects::Pods
                || policy.matched.iter().any(|it| listens_on(it, number))
                || index.run_time.is_configured(number)
        };
        let wrong = wanted
            .into_iter()
            .take(MOST_EXPLAINED)
            .filter_map(|it| wrong_port(it, &policy.matched, &shut, &service_ports, may_be_meant));
        let before = links.len();
        links.extend(wrong.map(|finding| BrokenLink::new(policy.from, Holds::Always, finding)));
        if links.len() == before && policy.selects == Selects::Pods {
            links.extend(cut_off(index, policy, &ingress_rules));
        }
    }
    links
}

/// The policy is named after one workload, and shuts every port of another that has a Service.
fn cut_off<'a>(
    index: &Index<'a>,
    policy: &Selection<'a>,
    rules: &ByWorkload<'a>,
) -> Option<BrokenLink<'a>> {
    let is_open = |pods: &Labelled<'a>| {
        let mut own = rules.get(&std::ptr::from_ref(pods.object)).into_iter().flatten();
        own.any(|rule| {
            !rule.get("ports").is_set() || declared(pods.spec).any(|it| opens(*rule, it))
        })
    };
    let meant = namesake(policy)
        .filter(|it| is_open(it) && policy.from.root.at("spec.ingress").is_set())?;
    let other = policy.matched.iter().find(|pods| {
        index.service_ports(pods).iter().any(|it| serves(pods, *it)) && !is_open(pods)
    })?;
    let message = format!(
        "the policy also selects the pods of {}, and shuts all their ports",
        other.object.id()
    );
    Some(too_broad(policy, meant, other, message))
}

fn by_workload<'s, 'a: 's>(
    selections: impl Iterator<Item = &'s Selection<'a>>,
    path: &str,
) -> ByWorkload<'a> {
    let mut all = ByWorkload::new();
    for selection in selections {
        for pods in &selection.matched {
            all.entry(pods.object).or_default().extend(fields_at(selection.from.root, path));
        }
    }
    all
}

/// A rule without ports opens all, but only to its own peers, so it does not count.
fn opens(rule: Field<'_>, port: Field<'_>) -> bool {
    rule.get("ports").items().any(|it| {
        let range = it.get("port").int().zip(it.get("endPort").int()).zip(number_of(port).int());
        is_port(it.get("port"), port)
            || range.is_some_and(|((first, last), number)| (first..=last).contains(&number))
    })
}

fn wrong_port<'a>(
    wanted: Field<'a>,
    pods: &[Labelled<'a>],
    shut: &[Field<'a>],
    service_ports: &[Field<'a>],
    may_be_meant: impl Fn(i64) -> bool,
) -> Option<Finding> {
    let first = pods.first().filter(|_| !shut.is_empty())?;
    let is_known = |it: &Labelled<'a>| declared(it.spec).any(|it| is_port(wanted, it));
    if pods.iter().any(is_known) || wanted.parent()?.get("endPort").is_set() {
        return None;
    }
    let in_front = service_ports.iter().filter(|it| is_port(wanted, **it));
    let behind =
        in_front.filter_map(|front| shut.iter().find(|it| is_port(target_of(*front), **it))).next();
    if let Some(port) = behind {
        let number = number_of(*port);
        let message =
            format!("{wanted} is the Service's port, so the pods' own port {number} stays shut");
        let meant = if port.get("name").is_set() { port.get("name") } else { number };
        let finding =
            at_link(Reason::UnknownPort, wanted, message).related(number, "it is declared here");
        return Some(finding.help(format!("a policy applies behind the Service: open {meant}")));
    }
    let message = format!(
        "the pods of {} declare no port {wanted}, so this opens nothing",
        first.object.id()
    );
    let is_served =
        |port: &Field<'a>| service_ports.iter().any(|it| is_port(target_of(*it), *port));
    let is_wrong = |number| {
        matches!(shut, [only] if is_served(only) && !is_auxiliary(*only)) && !may_be_meant(number)
    };
    wanted.int().is_none_or(is_wrong).then(|| unknown_port(wanted, message, shut, first.spec))
}
