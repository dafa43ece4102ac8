//! Workloads whose pods stay pending, or may.

use super::obstacles;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::{counted, listed, quoted};
use crate::placement::model::Mount;
use crate::placement::simulation::{Refusal, Simulation, WorkloadResult};
use crate::reason::Reason;
use crate::spelling::{did_you_mean, nearest};

const LIST_CLAIMS: &str = "add the claim to the chart; if it exists, list claims too: \
    `kubectl get nodes,storageclasses,pv,pvc -A -o yaml`";

/// Compares two orders of scheduling, to tell what is certain from what is left to chance.
pub(crate) fn pending_pods<'a>(likely: &Simulation<'a>, reversed: &Simulation<'a>) -> Vec<Finding> {
    let pairs = || likely.results.iter().zip(&reversed.results);
    // If each order leaves out other pods, some pods stay pending in any order.
    let some_stay_pending = pairs().any(|(first, second)| first.pending > 0 && second.pending == 0)
        && pairs().any(|(first, second)| first.pending == 0 && second.pending > 0);
    let mut findings = Vec::new();
    for (result, otherwise) in pairs() {
        let finding = match (result.pending > 0, otherwise.pending > 0) {
            (true, true) => explain(result, likely, "will"),
            (true, false) if some_stay_pending => explain(result, likely, "will").map(|finding| {
                finding
                    .note("in another order of scheduling, other pods stay pending in their place")
            }),
            (true, false) => order_dependent(result, likely),
            (false, true) if !some_stay_pending => order_dependent(otherwise, reversed),
            (false, _) => None,
        };
        let all = finding
            .into_iter()
            .chain(unknown_node(result, likely))
            .chain(evictions(result))
            .chain(beyond_limit(result));
        findings.extend(all.map(|finding| finding.about(result.workload.object)));
    }
    findings
}

fn order_dependent<'a>(
    result: &WorkloadResult<'a>,
    simulation: &Simulation<'a>,
) -> Option<Finding> {
    let finding = Finding { code: Reason::OrderDependent, ..explain(result, simulation, "may")? };
    Some(finding.note("it depends on which pod is scheduled first, and on the scheduler's choice among equal nodes"))
}

/// None where the cause is a claim that has a finding of its own.
fn explain<'a>(
    result: &WorkloadResult<'a>,
    simulation: &Simulation<'a>,
    verb: &str,
) -> Option<Finding> {
    let mut finding = match &result.refusal {
        Some(Refusal::UnboundClaim) => return None,
        Some(Refusal::Held(field)) => return Some(held(result, *field)),
        Some(Refusal::MissingClaim(name)) => missing_claim(*name, result, simulation),
        Some(Refusal::ExclusiveClaim(claim)) => exclusive_claim(*claim, result, simulation),
        Some(Refusal::Nodes(nodes)) => obstacles::explain(nodes, result, simulation)?,
        None => Finding::new(
            Reason::UnschedulablePod,
            result.workload.count_field,
            "the nodes cannot hold that many pods",
        )
        .help("lower the number, or add nodes"),
    };
    finding.message =
        format!("{} {verb} stay pending: {}", pending_phrase(result), finding.message);
    let never_made = result.wanted - result.placed - result.pending;
    if result.workload.starts_in_order() && never_made > 0 {
        finding = finding.note(format!(
            "the StatefulSet starts its pods in order, so it never makes the other {never_made}"
        ));
    }
    if result.workload.object.hook.is_some() {
        finding = finding.note("this is a hook: Helm waits for it until its timeout");
    }
    Some(finding)
}

fn pending_phrase(result: &WorkloadResult<'_>) -> String {
    match (result.pending, result.wanted) {
        (_, 1) => "the pod".to_owned(),
        (pending, wanted) if pending == wanted => format!("all {wanted} pods"),
        (pending, wanted) => format!("{pending} of {wanted} pods"),
    }
}

fn held(result: &WorkloadResult<'_>, field: Field<'_>) -> Finding {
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
    Finding::new(
        Reason::HeldPod,
        field,
        format!("{} will stay pending until {until}", pending_phrase(result)),
    )
    .help(help)
}

fn missing_claim<'a>(
    name: Field<'a>,
    result: &WorkloadResult<'a>,
    simulation: &Simulation<'a>,
) -> Finding {
    let namespace = result.workload.namespace;
    let claims = simulation.binder.claims.iter();
    let neighbours = claims.clone().filter(|claim| claim.spec.namespace == namespace);
    let same_name = claims.clone().find(|claim| claim.name == name.text());
    let help = match (same_name, nearest(name.text(), neighbours.map(|claim| claim.name.as_str())))
    {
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

fn exclusive_claim<'a>(
    claim: usize,
    result: &WorkloadResult<'a>,
    simulation: &Simulation<'a>,
) -> Finding {
    let claim = &simulation.binder.claims[claim];
    let mount = result.workload.mounts.iter().find_map(|mount| match mount {
        Mount::Shared(name) if name.text() == claim.name => Some(*name),
        _ => None,
    });
    let message =
        format!("claim {} is ReadWriteOncePod, and another pod has it", quoted(&claim.name));
    let finding =
        Finding::new(Reason::UnschedulablePod, mount.unwrap_or(result.workload.spec), message)
            .help("run one pod, give each its own claim with a StatefulSet, or use ReadWriteMany");
    if claim.spec.in_release {
        finding.related(claim.spec.spec.get("accessModes"), "the claim's access mode")
    } else {
        finding
    }
}

fn unknown_node<'a>(result: &WorkloadResult<'a>, simulation: &Simulation<'a>) -> Option<Finding> {
    let name = result
        .workload
        .node_name()
        .filter(|name| result.wanted > 0 && simulation.inventory.node_number(name).is_none())?;
    let message = format!(
        "{} will never start: there is no node {}",
        counted(result.wanted, "pod"),
        quoted(name)
    );
    let nodes = listed(simulation.inventory.nodes.iter().map(|node| node.name));
    let finding =
        Finding::new(Reason::UnschedulablePod, result.workload.spec.get("nodeName"), message);
    Some(finding.help(format!("leave `nodeName` out, or name a node that exists: {nodes}")))
}

fn evictions(result: &WorkloadResult<'_>) -> Option<Finding> {
    (!result.evicted.is_empty()).then(|| {
        let names = listed(result.evicted.iter().map(|pod| pod.workload.object.name));
        let message = format!(
            "its pods get a node only by evicting others of lower priority, such as {names}"
        );
        Finding::new(Reason::ClusterNeeds, result.workload.spec.get("priorityClassName"), message)
    })
}

fn beyond_limit(result: &WorkloadResult<'_>) -> Option<Finding> {
    let message = format!(
        "only the first {} of {} pods were placed, and all of those fit",
        result.placed, result.wanted
    );
    (result.unsimulated > 0)
        .then(|| Finding::new(Reason::ClusterNeeds, result.workload.count_field, message))
}
