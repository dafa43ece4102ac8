//! Selectors that match nothing in the release.

use super::index::{Index, Selection};
use super::labels::{Labelled, Term};
use super::likeness::is_misspelt;
use super::table::Selects;
use super::{BrokenLink, End, Holds, MOST_EXPLAINED, at_link, namespaces};
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::selector::label;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let empty = index.selections.iter().filter(|it| it.matched.is_empty()).take(MOST_EXPLAINED);
    let lists = index.selections.iter().filter(|it| {
        !it.matched.is_empty() && it.selector.terms.iter().any(|term| term.values.len() > 1)
    });
    let misspelt = lists.take(MOST_EXPLAINED).filter_map(|it| misspelt_value(index, it));
    empty.filter_map(|it| unmatched(index, it)).chain(misspelt).collect()
}

/// A value that nothing has, while something that is otherwise selected nearly has it.
fn misspelt_value<'a>(index: &Index<'a>, selection: &Selection<'a>) -> Option<BrokenLink<'a>> {
    let Selection { from, selects, selector, .. } = selection;
    let candidates = index.candidates(*selects);
    candidates.all.iter().filter(|it| selector.looks_in(it.namespace)).find_map(|candidate| {
        let mut unmet = selector.terms.iter().filter(|term| !term.admits(candidate));
        let term = unmet.next().filter(|it| it.requirement.operator == "In")?;
        let key = term.requirement.key;
        let actual = candidate.labels.entry(key).filter(|_| unmet.next().is_none())?;
        let is_meant = |it: &&Field<'a>| {
            is_misspelt(it.text(), actual.text()) && !candidates.has_label(key, it.text())
        };
        let value = *term.values.iter().find(is_meant)?;
        let message = format!("no {} has the label {}", noun(*selects), pair(key, value.text()));
        let finding = at_label(selection, value, message)
            .related(
                actual,
                format!("{} has {} here", candidate.object.id(), quoted(actual.text())),
            )
            .suggest(actual.text());
        Some(BrokenLink::new(from, Holds::Always, finding))
    })
}

fn unmatched<'a>(index: &Index<'a>, selection: &Selection<'a>) -> Option<BrokenLink<'a>> {
    let Selection { from, selects, selector, .. } = selection;
    let candidates = &index.candidates(*selects).all;
    if candidates.iter().any(|it| index.is_refused(it.object)) {
        return None;
    }
    let candidates = || candidates.iter().filter(|it| !it.is_test());
    let values = selector.terms.iter().flat_map(|it| &it.values).map(|it| it.span()).collect();
    if let Some(twin) = candidates().find(|it| selector.admits_labels(it)) {
        let link = namespaces::crossing(
            index,
            End::at(index, from, selector.namespaces.first()?.0),
            twin.object,
        );
        return Some(BrokenLink { names: values, ..link });
    }
    if let Some(misspelt) = misspelt_value(index, selection) {
        return Some(misspelt);
    }

    let closest = candidates().rev().max_by_key(|it| closeness(selection, it));
    let is_unmet = |term: &&Term<'a>| closest.is_none_or(|it| !term.admits(it));
    let unmet: Vec<_> = selector.terms.iter().filter(is_unmet).collect();
    let kind = if *selects == Selects::Services { "Service" } else { "Pod" };
    let is_set_later = |term: &&Term<'a>| {
        let is_new = closest.is_some_and(|it| label(it.labels, term.requirement.key).is_none());
        term.requirement.values.iter().any(|value| index.run_time.may_make(kind, value))
            || from.kind == "Service" && is_new && index.run_time.may_change("pods")
    };
    if *selects == Selects::Peers || unmet.iter().any(is_set_later) {
        return None;
    }
    let term = *unmet.first()?;
    let value = term.values.first().copied().unwrap_or(term.key);
    let wanted = pair(term.requirement.key, value.text());
    let message = format!(
        "the selector matches no {} of the release, so {}",
        noun(*selects),
        outcome(selection)
    );
    let mut finding = at_label(selection, value, message);
    finding = match closest {
        Some(closest) => {
            let id = closest.object.id();
            let (field, note) = match closest.labels.entry(term.requirement.key) {
                Some(actual) => {
                    (actual, format!("{id} has {} here", pair(actual.key(), actual.text())))
                }
                None => (closest.labels, format!("the labels in {id}, without {wanted}, are here")),
            };
            finding.related(field, note).label(format!("{id} comes closest, and lacks {wanted}"))
        }
        None => finding,
    };
    let is_half_met = unmet.len() < selector.terms.len();
    let is_namesake =
        |it: &Labelled<'_>| it.object.name == from.name && selector.looks_in(it.namespace);
    let holds = match closest {
        _ if is_half_met => Holds::UnlessUsers,
        Some(closest) if is_namesake(closest) => Holds::UnlessValue,
        _ if selector
            .terms
            .iter()
            .flat_map(|it| &it.values)
            .any(|it| index.may_be_computed(it.text())) =>
        {
            Holds::IfComputed
        }
        _ => return None,
    };
    let finding = finding.help("write the selector and the labels with one helper");
    Some(BrokenLink {
        names: values,
        absent: Some((kind, value.text().to_owned())),
        label: Some(term.key.key_span()),
        ..BrokenLink::new(from, holds, finding)
    })
}

/// The terms that a candidate meets, and then how alike the two objects are named.
fn closeness(selection: &Selection<'_>, candidate: &Labelled<'_>) -> (usize, bool, usize) {
    let met = selection.selector.terms.iter().filter(|term| term.admits(candidate)).count();
    let names = selection.from.name.bytes().zip(candidate.object.name.bytes());
    let is_namesake = selection.from.name == candidate.object.name;
    (met, is_namesake, names.take_while(|(one, other)| one == other).count())
}

/// A helper that prints labels serves many objects, so the line that calls it is at fault.
fn at_label(selection: &Selection<'_>, value: Field<'_>, message: String) -> Finding {
    let holder = selection.selector.field.key_span().start;
    at_link(Reason::UnmatchedSelector, value, message).at_fault(SourceOfFault::Link { holder })
}

pub(super) fn pair(key: &str, value: &str) -> String {
    quoted(&format!("{key}: {value}"))
}

fn noun(selects: Selects) -> &'static str {
    if selects == Selects::Services { "Service" } else { "pod" }
}

fn outcome(selection: &Selection<'_>) -> &'static str {
    match selection.from.kind {
        "Service" => "the Service has no endpoints",
        "ServiceMonitor" | "PodMonitor" => "nothing is scraped",
        "PodDisruptionBudget" => "the budget protects nothing",
        "NetworkPolicy" => "the policy applies to nothing",
        _ => "the pods are not kept apart",
    }
}
