//! Claims that bind, but to the wrong volume or in the wrong place.

use std::collections::{BTreeSet, HashSet};

use super::claims::{difference, is_available_to};
use super::prose::{node_names, remark_on, take_class_of};
use crate::finding::Finding;
use crate::phrases::{listed, quoted};
use crate::placement::model::{Mismatch, Node, Volume, Workload, ZONE};
use crate::placement::simulation::{Claim, ClaimState, Simulation};
use crate::reason::Reason;

/// A provisioner with one of these in its name makes volumes that every zone can mount.
const NETWORK_FILE_SYSTEMS: [&str; 6] = ["nfs", "efs", "file", "smb", "cephfs", "hostpath"];

/// The claims of one template share a finding of each kind.
pub(crate) fn wrong_volumes(simulation: &Simulation<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for test in [ignored_volume, stranded_volume, shared_claim] {
        let mut reported = HashSet::new();
        for claim in simulation.binder.claims_of_release().filter(|claim| claim.spec.in_release) {
            let place = claim.spec.spec.span();
            if !reported.contains(&place)
                && let Some(finding) = test(claim, simulation)
            {
                reported.insert(place);
                findings.push(finding.about(claim.spec.object));
            }
        }
    }
    findings
}

fn ignored_volume<'a>(claim: &Claim<'a>, simulation: &Simulation<'a>) -> Option<Finding> {
    let ClaimState::Provisioned { class, .. } = claim.state else {
        return None;
    };
    let mut open = simulation
        .inventory
        .volumes
        .iter()
        .filter(|volume| is_available_to(volume, claim, simulation));
    let (volume, mismatch) = open.find_map(|volume| {
        // A volume that is reserved for the claim needs no class in common with it.
        let counts =
            |mismatch: &Mismatch| volume.reserved_for.is_none() || *mismatch != Mismatch::Class;
        let mut mismatches = volume.mismatches(claim.spec, class.name).filter(counts);
        let (first, second) = (mismatches.next(), mismatches.next());
        (second.is_none() && is_meant_for(volume, claim, first)).then_some((volume, first))
    })?;
    let message = format!(
        "claim {} gets a new, empty volume from class {}, and volume {} stays unused",
        quoted(&claim.name),
        quoted(class.name),
        quoted(volume.name)
    );
    let (remark, help) = match mismatch {
        Some(Mismatch::Class) => (
            difference(volume, claim, class.name, Mismatch::Class),
            format!("{}, or name one class on both", take_class_of(volume)),
        ),
        Some(other) => (
            difference(volume, claim, class.name, other),
            "make the claim and the volume agree".to_owned(),
        ),
        None => (
            format!("the pod may get a node that cannot mount volume {}", quoted(volume.name)),
            "set `volumeName` on the claim".to_owned(),
        ),
    };
    let finding = Finding::new(
        Reason::IgnoredVolume,
        claim.spec.demand(mismatch.unwrap_or(Mismatch::Class)),
        message,
    )
    .help(help);
    Some(remark_on(finding, volume, remark))
}

/// A free volume of the cluster counts only if the default class alone keeps the claim from it.
fn is_meant_for(volume: &Volume<'_>, claim: &Claim<'_>, mismatch: Option<Mismatch>) -> bool {
    let lost_to_default = mismatch == Some(Mismatch::Class)
        && volume.class.is_empty()
        && !claim.spec.class.is_present();
    volume.in_release || volume.reserved_for.is_some() || lost_to_default
}

fn stranded_volume<'a>(claim: &Claim<'a>, simulation: &Simulation<'a>) -> Option<Finding> {
    let ClaimState::Provisioned { class, .. } = claim.state else {
        return None;
    };
    if class.waits_for_pod
        || NETWORK_FILE_SYSTEMS.iter().any(|name| class.provisioner.contains(name))
    {
        return None;
    }
    let zones_of = |admits: &dyn Fn(&Node<'_>) -> bool| -> BTreeSet<_> {
        simulation
            .inventory
            .nodes
            .iter()
            .filter(|node| admits(node))
            .filter_map(|node| node.label(ZONE))
            .collect()
    };
    let possible = Some(zones_of(&|node| class.allows(node))).filter(|zones| zones.len() > 1)?;
    let workload = claim.consumers.first().map(|pod| pod.workload)?;
    let usable = zones_of(&|node| workload.node_rules.filter.admits(node));
    let id = workload.object.id();
    let risk = if simulation.results[workload.id].placed == 0 {
        return None;
    } else if !possible.is_subset(&usable) {
        format!("in {}, where {id} cannot run", listed(possible.difference(&usable).copied()))
    } else if has_zone_rules(workload) {
        format!("in a zone that the affinity or spread rules of {id} forbid")
    } else if workload.mounts.len() > 1 {
        format!("in another zone than the other volumes of {id}")
    } else {
        return None;
    };
    let finding = Finding::new(
        Reason::StrandedVolume,
        claim.spec.class,
        format!("the volume of claim {} may be made {risk}", quoted(&claim.name)),
    )
    .note(format!("class {} binds immediately, before the pod has a node", quoted(class.name)))
    .help("use a class with `volumeBindingMode: WaitForFirstConsumer`");
    let confinement = [workload.spec.get("nodeSelector"), workload.node_rules.affinity];
    Some(match confinement.into_iter().find(|rule| rule.is_present()) {
        Some(rule) => finding.related(rule, format!("the pod can run only in {}", listed(usable))),
        None => finding,
    })
}

fn has_zone_rules(workload: &Workload<'_>) -> bool {
    let rules = &workload.pod_rules;
    let spreads = rules.spreads.iter().map(|spread| &spread.term);
    rules
        .affinity
        .iter()
        .chain(&rules.anti_affinity)
        .chain(spreads)
        .any(|term| term.topology_key == ZONE)
}

fn shared_claim<'a>(claim: &Claim<'a>, simulation: &Simulation<'a>) -> Option<Finding> {
    let nodes = Vec::from_iter(claim.nodes.iter().copied().collect::<BTreeSet<_>>());
    // Nothing attaches an NFS export to a node, so nothing enforces its access mode.
    let is_nfs = matches!(claim.state, ClaimState::Bound(volume) if volume.object.root.at("spec.nfs").is_present());
    if nodes.len() < 2 || is_nfs || !claim.spec.access_modes.iter().eq(&["ReadWriteOnce"]) {
        return None;
    }
    let message = format!(
        "claim {} is ReadWriteOnce, and its {} pods may run on different nodes, such as {}",
        quoted(&claim.name),
        claim.nodes.len(),
        node_names(simulation.inventory, &nodes[..2])
    );
    let finding = Finding::new(Reason::SharedClaim, claim.spec.spec.get("accessModes"), message);
    Some(
        finding
            .note("the scheduler allows it, but only the pods of one node get the volume")
            .help("use ReadWriteMany, give each pod its own claim with a StatefulSet, or keep the pods together with pod affinity"),
    )
}
