//! Updates of Jobs and bare Pods, in which little can change.

use std::collections::HashSet;

use super::{Found, Update};
use crate::update::Problem;
use crate::update::compare::Pair;
use crate::update::data::{Cursor, Data};
use crate::update::findings::REFUSED;

/// What may change in the template of a Job that has been suspended from the start.
const SCHEDULING: [&str; 6] = [
    "metadata.labels",
    "metadata.annotations",
    "spec.nodeSelector",
    "spec.tolerations",
    "spec.schedulingGates",
    "spec.affinity.nodeAffinity",
];

const REQUIRED_TERMS: &str =
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";

/// A copy of both sides, from which what may change can be taken out.
fn copies<'a>(pair: Pair<'_, 'a>) -> Option<[Data<'a>; 2]> {
    Some([pair.old.data?.clone(), pair.new.data?.clone()])
}

/// Takes out a field, and each map above it that is left empty.
fn take_out(data: &mut Data<'_>, path: &'static str) {
    data.remove(path);
    if let Some((parent, _)) = path.rsplit_once('.')
        && data.at(parent).keys().next().is_none()
    {
        take_out(data, parent);
    }
}

pub(super) fn job<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let spec = update.at("spec");
    if update.options.force && !spec.old.get("manualSelector").is_true() {
        let finding =
            update.immutable(spec.get("selector"), "generated `selector` cannot be replaced");
        return with_lifetime(
            update,
            vec![finding.help(format!("upgrade without {}", update.options.force_setting()))],
        );
    }
    let mut found = update.changed(&[
        "spec.selector",
        "spec.completionMode",
        "spec.podFailurePolicy",
        "spec.backoffLimitPerIndex",
        "spec.managedBy",
        "spec.successPolicy",
    ]);
    let is_elastic = spec.new.get("completionMode").text() == "Indexed"
        && spec.new.get("completions").int() == spec.new.get("parallelism").int();
    if !is_elastic {
        found.extend(update.changed(&["spec.completions"]));
    }
    if let Some([mut old, mut new]) = copies(spec.get("template")) {
        for path in SCHEDULING.into_iter().filter(|_| spec.old.get("suspend").is_true()) {
            [&mut old, &mut new].into_iter().for_each(|side| take_out(side, path));
        }
        found.extend(
            update.unchangeable(Pair { old: old.cursor(), new: new.cursor() }, "`template`"),
        );
    }
    with_lifetime(update, found)
}

/// A Job with a time to live is deleted some time after it ends, and Helm then creates it anew.
fn with_lifetime<'a>(update: &Update<'_, 'a>, mut found: Found<'a>) -> Found<'a> {
    let spec = update.live.at("spec");
    if let Some(seconds) = spec.get("ttlSecondsAfterFinished").int()
        && !spec.get("suspend").is_true()
    {
        for finding in found.iter_mut().map(|it| &mut it.finding) {
            let reason = finding.message.split_off(REFUSED.len());
            finding.message +=
                &format!(" unless the old Job ended more than {seconds} s ago{reason}");
            finding.code = Problem::MayBeRefused;
        }
    }
    found
}

pub(super) fn pod<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let spec = update.at("spec");
    let Some([mut old, mut new]) = copies(spec) else {
        return Vec::new();
    };
    let deadline = spec.get("activeDeadlineSeconds");
    let (gates, tolerations) = (spec.get("schedulingGates"), spec.get("tolerations"));
    let is_gated = !gates.old.list().is_empty();
    let (selector, preemption) = (spec.get("nodeSelector"), spec.get("preemptionPolicy"));
    let may_change = [
        (
            "activeDeadlineSeconds",
            deadline.old.int().is_none_or(|old| deadline.new.int().is_some_and(|new| new <= old)),
        ),
        ("tolerations", without_times(tolerations.old).is_subset(&without_times(tolerations.new))),
        ("schedulingGates", without_times(gates.new).is_subset(&without_times(gates.old))),
        ("nodeSelector", is_gated && selector.old.keys().all(|key| !selector.get(key).differs())),
        ("affinity.nodeAffinity", is_gated && is_narrowed(spec.at(REQUIRED_TERMS))),
        // Admission fills these in from the pod's classes, which the manifest does not show.
        (
            "priority",
            !spec.old.get("priority").is_present() || !spec.new.get("priority").is_present(),
        ),
        (
            "preemptionPolicy",
            !preemption.new.is_present()
                || !preemption.old.is_present() && preemption.new.text() != "Never",
        ),
    ];
    for side in [&mut old, &mut new] {
        may_change.iter().filter(|(_, may)| *may).for_each(|(path, _)| take_out(side, path));
        for list in ["containers", "initContainers"] {
            side.items_mut(list).iter_mut().for_each(|container| drop(container.remove("image")));
        }
    }
    let rest = Pair { old: old.cursor(), new: new.cursor() };
    if rest.differs() {
        let finding = update.immutable(rest, "`spec` cannot change, apart from its images");
        return vec![finding.help(update.way_out(rest))];
    }
    let is_replaced = update.options.force && !spec.new.get("nodeName").is_present();
    let finding = || {
        let force = update.options.force_setting();
        let condition = format!("if the Pod has a node: {force} would take its `nodeName` away");
        update.depends(spec, &condition).help(format!("upgrade without {force}"))
    };
    Vec::from_iter(is_replaced.then(finding))
}

/// Whether each term that was there has only gained requirements at its end.
fn is_narrowed(terms: Pair<'_, '_>) -> bool {
    let mut pairs = terms.old.items().zip(terms.new.items()).map(|(old, new)| Pair { old, new });
    let is_extended = |list: Pair<'_, '_>| list.new.list().starts_with(list.old.list());
    terms.old.list().is_empty()
        || terms.old.list().len() == terms.new.list().len()
            && pairs.all(|term| {
                is_extended(term.get("matchExpressions")) && is_extended(term.get("matchFields"))
            })
}

/// The items of a list. A toleration's time may change.
fn without_times<'a>(list: Cursor<'_, 'a>) -> HashSet<Data<'a>> {
    let timeless = |item: &Data<'a>| {
        let mut item = item.clone();
        item.remove("tolerationSeconds");
        item
    };
    list.list().iter().map(timeless).collect()
}
