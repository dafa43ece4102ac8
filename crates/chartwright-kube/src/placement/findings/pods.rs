//! Workloads whose pods stay pending, or may.

use super::obstacles;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::{counted, listed, quoted};
use crate::placement::model::Mount;
use crate::placement::simulation::{Fate, Outcome, Refusal};
use crate::reason::Reason;
use crate::spelling::{did_you_mean, nearest};

const LIST_CLAIMS: &str = "add the claim to the chart; if it exists, list claims too: \
    `kubectl get nodes,storageclasses,pv,pvc -A -o yaml`";

/// Compares two orders of scheduling, to tell what is certain from what is left to chance.
pub(crate) fn pending_pods<'a>(likely: &Outcome<'a>, reversed: &Outcome<'a>) -> Vec<Finding> {
    let pairs = || likely.fates.iter().zip(&reversed.fates);
    // If each order leaves out other pods, only the choice of loser is open.
    let someone_loses = pairs().any(|(first, second)| first.pending > 0 && second.pending == 0)
        && pairs().any(|(first, second)| first.pending == 0 && second.pending > 0);
    let mut findings = Vec::new();
    for (fate, otherwise) in pairs() {
        let finding = match (fate.pending > 0, otherwise.pending > 0) {
            (true, true) => explain(fate, likely, "will"),
            (true, false) if someone_loses => explain(fate, likely, "will").map(|finding| {
                finding
                    .note("in another order of scheduling, other pods stay pending in their place")
            }),
            (true, false) => by_chance(fate, likely),
            (false, true) if !someone_loses => by_chance(otherwise, reversed),
            (false, _) => None,
        };
        let all = finding
            .into_iter()
            .chain(unknown_node(fate, likely))
            .chain(evictions(fate))
            .chain(beyond_limit(fate));
        findings.extend(all.map(|finding| finding.about(fate.workload.object)));
    }
    findings
}

fn by_chance<'a>(fate: &Fate<'a>, outcome: &Outcome<'a>) -> Option<Finding> {
    let finding = Finding { code: Reason::OrderDependent, ..explain(fate, outcome, "may")? };
    Some(finding.note("it depends on which pod is scheduled first, and on the scheduler's choice among equal nodes"))
}

/// None where the cause is a claim that has a finding of its own.
fn explain<'a>(fate: &Fate<'a>, outcome: &Outcome<'a>, verb: &str) -> Option<Finding> {
    let mut finding = match &fate.refusal {
        Some(Refusal::UnboundClaim) => return None,
        Some(Refusal::Held(field)) => return Some(held(fate, *field)),
        Some(Refusal::MissingClaim(name)) => missing_claim(*name, fate, outcome),
        Some(Refusal::ExclusiveClaim(claim)) => exclusive_claim(*claim, fate, outcome),
        Some(Refusal::Nodes(nodes)) => obstacles::explain(nodes, fate, outcome)?,
        None => Finding::new(
            Reason::UnschedulablePod,
            fate.workload.count_field,
            "the nodes cannot hold that many pods",
        )
        .help("lower the number, or add nodes"),
    };
    finding.message = format!("{} {verb} stay pending: {}", share(fate), finding.message);
    let never_made = fate.wanted - fate.placed - fate.pending;
    if fate.workload.starts_in_order() && never_made > 0 {
        finding = finding.note(format!(
            "the StatefulSet starts its pods in order, so it never makes the other {never_made}"
        ));
    }
    if fate.workload.object.hook.is_some() {
        finding = finding.note("this is a hook: Helm waits for it until its timeout");
    }
    Some(finding)
}

fn share(fate: &Fate<'_>) -> String {
    match (fate.pending, fate.wanted) {
        (_, 1) => "the pod".to_owned(),
        (pending, wanted) if pending == wanted => format!("all {wanted} pods"),
        (pending, wanted) => format!("{pending} of {wanted} pods"),
    }
}

fn held(fate: &Fate<'_>, field: Field<'_>) -> Finding {
    let (until, help) = match field.key() {
        "schedulerName" => (
            format!("the scheduler {field} acts"),
            "make sure that it runs, or leave `schedulerName` out",
        ),
        _ => (
            format!("the gate {field} is removed"),
            "make sure that a controller removes it, or leave it out",
        ),
    };
    Finding::new(Reason::HeldPod, field, format!("{} will stay pending until {until}", share(fate)))
        .help(help)
}

fn missing_claim<'a>(name: Field<'a>, fate: &Fate<'a>, outcome: &Outcome<'a>) -> Finding {
    let namespace = fate.workload.namespace;
    let claims = outcome.binder.claims.iter();
    let neighbours = claims.clone().filter(|claim| claim.spec.namespace == namespace);
    let namesake = claims.clone().find(|claim| claim.name == name.text());
    let help = match (namesake, nearest(name.text(), neighbours.map(|claim| claim.name.as_str()))) {
        (Some(claim), _) => format!(
            "the claim of that name is in {}, and a pod sees only its own namespace",
            quoted(claim.spec.namespace)
        ),
        (None, Some(similar)) => did_you_mean(similar),
        (None, None) => LIST_CLAIMS.to_owned(),
    };
    Finding::new(
        Reason::MissingClaim,
        name,
        format!("there is no claim {name} in namespace {}", quoted(namespace)),
    )
    .help(help)
}

fn exclusive_claim<'a>(claim: usize, fate: &Fate<'a>, outcome: &Outcome<'a>) -> Finding {
    let claim = &outcome.binder.claims[claim];
    let mount = fate.workload.mounts.iter().find_map(|mount| match mount {
        Mount::Shared(name) if name.text() == claim.name => Some(*name),
        _ => None,
    });
    let message =
        format!("claim {} is ReadWriteOncePod, and another pod has it", quoted(&claim.name));
    let finding =
        Finding::new(Reason::UnschedulablePod, mount.unwrap_or(fate.workload.spec), message)
            .help("run one pod, give each its own claim with a StatefulSet, or use ReadWriteMany");
    if claim.spec.in_release {
        finding.related(claim.spec.spec.get("accessModes"), "the claim's access mode")
    } else {
        finding
    }
}

fn unknown_node<'a>(fate: &Fate<'a>, outcome: &Outcome<'a>) -> Option<Finding> {
    let name = fate
        .workload
        .node_name()
        .filter(|name| fate.wanted > 0 && outcome.inventory.node_number(name).is_none())?;
    let message = format!(
        "{} will never start: there is no node {}",
        counted(fate.wanted, "pod"),
        quoted(name)
    );
    let nodes = listed(outcome.inventory.nodes.iter().map(|node| node.name));
    let finding =
        Finding::new(Reason::UnschedulablePod, fate.workload.spec.get("nodeName"), message);
    Some(finding.help(format!("leave `nodeName` out, or name a node that exists: {nodes}")))
}

fn evictions(fate: &Fate<'_>) -> Option<Finding> {
    (!fate.evicted.is_empty()).then(|| {
        let names = listed(fate.evicted.iter().map(|pod| pod.workload.object.name));
        let message = format!(
            "its pods get a node only by evicting others of lower priority, such as {names}"
        );
        Finding::new(Reason::ClusterNeeds, fate.workload.spec.get("priorityClassName"), message)
    })
}

fn beyond_limit(fate: &Fate<'_>) -> Option<Finding> {
    let message = format!(
        "only the first {} of {} pods were placed, and all of those fit",
        fate.placed, fate.wanted
    );
    (fate.unjudged > 0)
        .then(|| Finding::new(Reason::ClusterNeeds, fate.workload.count_field, message))
}
