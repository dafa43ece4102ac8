//! Selectors that also match what they were not meant for.

use std::collections::{HashMap, HashSet};

use super::index::{Index, Selection, is_headless};
use super::labels::Labelled;
use super::ports::{declared, is_port, listens_on, number_of, serves, target_of};
use super::selectors::pair;
use super::{BrokenLink, Holds, at_link};
use crate::field::Field;
use crate::reason::Reason;
use crate::selector::label;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let services =
        index.subjects_of("Service").filter(|it| it.matched.len() > 1 && !is_headless(it.from));
    let services =
        services.filter_map(|it| closed_port(index, it).or_else(|| other_program(index, it)));
    let monitors = index.subjects_of("ServiceMonitor").filter_map(|it| scraped_twice(index, it));
    let mut budgets = shared_pods(index);
    if budgets.is_empty() {
        budgets.extend(index.subjects_of("PodDisruptionBudget").filter_map(miscounted));
    }
    services.chain(monitors).chain(budgets).collect()
}

/// A port's name is looked up in each pod, and pods that lack it are left out. A number is not.
fn closed_port<'a>(index: &Index<'a>, service: &Selection<'a>) -> Option<BrokenLink<'a>> {
    let ports = service.from.root.at("spec.ports").items();
    let (meant, number) = ports.clone().find_map(|port| {
        let number = target_of(port).int()?;
        Some((service.matched.iter().find(|pods| serves(pods, port))?, number))
    })?;
    let is_stranger = |pods: &&Labelled<'a>| {
        let runs_same_program = declared(pods.spec).next().is_none()
            && !pods.is_task()
            && program(pods) == program(meant);
        !pods.is_test()
            && !index.is_refused(pods.object)
            && !runs_same_program
            && !listens_on(pods, number)
    };
    let stranger = service.matched.iter().find(is_stranger)?;
    let message = format!(
        "the Service also selects the pods of {}, which do not declare port {number}",
        stranger.object.id()
    );
    Some(too_broad(service, meant, stranger, message))
}

/// The workload that the selecting object is named after.
pub(super) fn namesake<'s, 'a>(selection: &'s Selection<'a>) -> Option<&'s Labelled<'a>> {
    selection.matched.iter().find(|it| it.object.name == selection.from.name)
}

/// The Service is named after one workload, and another program has a port of the same name.
fn other_program<'a>(index: &Index<'a>, service: &Selection<'a>) -> Option<BrokenLink<'a>> {
    let meant = namesake(service)?;
    let ports = service.from.root.at("spec.ports").items();
    let stranger = service.matched.iter().find(|pods| {
        let differs = |(own, other)| {
            !shares_image(pods, meant) || own != other && program(pods) != program(meant)
        };
        let mut numbers = ports
            .clone()
            .filter_map(|port| number_behind(meant, port).zip(number_behind(pods, port)));
        !pods.is_test()
            && !index.is_refused(pods.object)
            && !std::ptr::eq(pods.object, meant.object)
            && numbers.any(differs)
    })?;
    let message = format!(
        "the Service also sends requests to the pods of {}, which run another program",
        stranger.object.id()
    );
    Some(too_broad(service, meant, stranger, message))
}

fn number_behind(pods: &Labelled<'_>, service_port: Field<'_>) -> Option<i64> {
    number_of(declared(pods.spec).find(|it| is_port(target_of(service_port), *it))?).int()
}

/// A budget counts all pods alike, and cannot work out a share of pods that have no replicas.
fn miscounted<'a>(budget: &Selection<'a>) -> Option<BrokenLink<'a>> {
    let meant = namesake(budget)?;
    let is_relative = budget.from.root.at("spec.minAvailable").int().is_none();
    let (other, outcome) = budget.matched.iter().find_map(|it| match it.is_task() {
        _ if it.object.hook.is_some() || std::ptr::eq(it.object, meant.object) => None,
        true => is_relative.then_some((it, "and allows no eviction while they run")),
        false => (!shares_image(it, meant)).then_some((it, "which run another program")),
    })?;
    let message = format!("the budget also counts the pods of {}, {outcome}", other.object.id());
    Some(too_broad(budget, meant, other, message))
}

fn shares_image(one: &Labelled<'_>, other: &Labelled<'_>) -> bool {
    let known: HashSet<_> = repositories(other).collect();
    repositories(one).any(|it| known.contains(it))
}

/// The images of the containers, without registry and tag.
fn repositories<'a>(pods: &Labelled<'a>) -> impl Iterator<Item = &'a str> {
    let images = pods.spec.get("containers").items().map(|it| it.get("image").text());
    images.filter_map(|it| it.rsplit('/').next()?.split([':', '@']).next())
}

fn program<'a>(pods: &Labelled<'a>) -> Vec<&'a str> {
    let parts = pods.spec.get("containers").items().take(1).flat_map(|container| {
        let words = container.get("command").strings().chain(container.get("args").strings());
        words.chain([container.get("image").text()])
    });
    parts.collect()
}

/// A headless Service beside the ordinary one, with the same labels and ports, is the usual cause.
fn scraped_twice<'a>(index: &Index<'a>, monitor: &Selection<'a>) -> Option<BrokenLink<'a>> {
    let endpoints = monitor.from.root.at("spec.endpoints").items();
    let mut plain = endpoints.filter(|it| !it.get("relabelings").is_set());
    plain.find_map(|endpoint| {
        let name = endpoint.get("port").non_empty()?;
        let has_port = |it: &&Labelled<'a>| {
            it.spec.get("ports").items().any(|port| port.get("name").text() == name)
        };
        let mut services = monitor.matched.iter().filter(has_port);
        let (first, second) = (services.next()?, services.next()?);
        let pods = |service: &Labelled<'a>| {
            index.selected_by(service.object).iter().map(|it| std::ptr::from_ref(it.object))
        };
        (pods(first).next().is_some() && pods(first).eq(pods(second))).then(|| {
            let (meant, other) =
                if is_headless(first.object) { (second, first) } else { (first, second) };
            let (one, another) = (meant.object.id(), other.object.id());
            let message =
                format!("the monitor selects {one} and {another}, so each pod is scraped twice");
            too_broad(monitor, meant, other, message)
        })
    })
}

/// The API server refuses to evict a pod that has two budgets.
fn shared_pods<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let mut budgets: Vec<_> = index.subjects_of("PodDisruptionBudget").collect();
    budgets.sort_by_key(|it| it.matched.len());
    let mut narrowest = HashMap::new();
    let overlaps = budgets.into_iter().filter_map(|budget| {
        let mut taken = None;
        let mut own = None;
        for pods in budget.matched.iter().filter(|it| !it.is_task()) {
            let first = *narrowest.entry(std::ptr::from_ref(pods.object)).or_insert(budget.from);
            match first.name == budget.from.name {
                true => own = own.or(Some(pods)),
                false => taken = taken.or(Some((pods, first))),
            }
        }
        let (pods, other) = taken?;
        let message = format!(
            "the pods of {} also have {}, and a pod with two budgets cannot be evicted",
            pods.object.id(),
            other.id()
        );
        Some(too_broad(budget, own.unwrap_or(pods), pods, message))
    });
    overlaps.collect()
}

pub(super) fn too_broad<'a>(
    selection: &Selection<'a>,
    meant: &Labelled<'a>,
    other: &Labelled<'a>,
    message: String,
) -> BrokenLink<'a> {
    let mut labels = meant.labels.entries();
    let help = match labels.find(|(key, value)| label(other.labels, key) != Some(value.text())) {
        Some((key, value)) => format!("add {} to the selector", pair(key, value.text())),
        None => {
            format!("give {} a label of its own, and add that to the selector", meant.object.id())
        }
    };
    let field = selection.selector.field;
    let finding =
        at_link(Reason::BroadSelector, field.entry("matchLabels").unwrap_or(field), message)
            .related(other.labels, format!("the labels in {} are here", other.object.id()))
            .help(help);
    BrokenLink::new(selection.from, Holds::Always, finding)
}
