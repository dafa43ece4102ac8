//! What a release needs of any cluster, for when none is described.

use std::collections::{BTreeMap, HashSet};

use super::prose::{class_phrase, domain_noun, selector};
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::{counted, quoted};
use crate::placement::model::{ClaimSpec, HOSTNAME, Inventory, Mount, Replicas, Volume, Workload};
use crate::reason::Reason;

/// A number of nodes, zones or other domains that one workload needs at least.
struct Demand<'a> {
    topology_key: &'a str,
    count: u64,
    field: Field<'a>,
    reason: &'static str,
}

pub(crate) fn needs<'a>(inventory: &'a Inventory<'a>) -> Vec<Finding> {
    let mut findings = domains(inventory);
    let labels = inventory.release().filter_map(node_labels);
    let claims = inventory.release_claims().filter_map(|claim| storage(claim, inventory));
    let defined = inventory.claims.iter().map(|claim| claim.object.name).collect();
    let mounts = inventory.release().flat_map(|workload| outside_claims(workload, &defined));
    let mut said = HashSet::new();
    findings.extend(
        labels.chain(claims).chain(mounts).filter(|finding| said.insert(finding.message.clone())),
    );
    findings
}

fn need(field: Field<'_>, what: &str) -> Finding {
    Finding::new(Reason::ClusterNeeds, field, format!("the release needs {what}"))
}

/// For each topology key, the greatest demand.
fn domains<'a>(inventory: &'a Inventory<'a>) -> Vec<Finding> {
    let mut all: Vec<_> = inventory
        .release()
        .flat_map(|workload| {
            demands(workload, inventory).into_iter().map(move |demand| (demand, workload))
        })
        .collect();
    all.sort_by_key(|(demand, _)| demand.count);
    let greatest: BTreeMap<_, _> = all.iter().map(|entry| (entry.0.topology_key, entry)).collect();
    let findings =
        greatest.into_values().filter(|(demand, _)| demand.count > 1).map(|(demand, workload)| {
            let what = format!(
                "at least {}: {}",
                counted(demand.count, &domain_noun(demand.topology_key)),
                demand.reason
            );
            need(demand.field, &what).about(workload.object)
        });
    findings.collect()
}

fn demands<'a>(workload: &'a Workload<'a>, inventory: &Inventory<'a>) -> Vec<Demand<'a>> {
    let Replicas::Count(count) = workload.replicas else {
        return Vec::new();
    };
    let (rules, pod) = (&workload.pod_rules, workload.first_pod());
    let apart =
        rules.anti_affinity.iter().filter(|term| term.pods.selects(pod, inventory)).map(|term| {
            Demand {
                topology_key: term.topology_key,
                count,
                field: term.field,
                reason: "this anti-affinity rule keeps the replicas apart",
            }
        });
    let ports = workload.host_ports.first().map(|port| Demand {
        topology_key: HOSTNAME,
        count,
        field: port.field,
        reason: "only one replica on each can have this host port",
    });
    // With fewer than `minDomains`, each domain takes `maxSkew` pods at most.
    let spreads =
        rules.spreads.iter().filter(|spread| spread.term.pods.selects(pod, inventory)).map(
            |spread| Demand {
                topology_key: spread.term.topology_key,
                count: count
                    .div_ceil(spread.max_skew.max(1).unsigned_abs())
                    .min(spread.min_domains.unsigned_abs()),
                field: spread.term.field.get("minDomains"),
                reason: "the replicas must spread over that many",
            },
        );
    spreads.chain(ports).chain(apart).collect()
}

fn node_labels(workload: &Workload<'_>) -> Option<Finding> {
    // Nearly every node has these.
    let is_given =
        |key: &str| key.ends_with("kubernetes.io/os") || key.ends_with("kubernetes.io/arch");
    let wanted = &workload.node_rules.filter.selector;
    let matters = matches!(workload.replicas, Replicas::Count(1..))
        && !wanted.iter().all(|rule| is_given(rule.key));
    let what = format!("a node with the labels {}", selector(wanted));
    matters.then(|| need(workload.spec.get("nodeSelector"), &what).about(workload.object))
}

fn storage<'a>(claim: &ClaimSpec<'a>, inventory: &Inventory<'a>) -> Option<Finding> {
    let class = inventory.class_name(claim);
    let is_for_claim = |volume: &&Volume<'_>| match claim.volume_name() {
        Some(name) => volume.name == name,
        None => volume.mismatches(claim, class).next().is_none(),
    };
    let finding = match (inventory.volumes.iter().find(is_for_claim), claim.volume_name()) {
        (Some(volume), _)
            if !claim.class.is_present() && class.is_empty() && volume.reserved_for.is_none() =>
        {
            lost_to_default_class(claim, volume)
        }
        (Some(_), _) => return None,
        (None, Some(name)) => {
            need(claim.spec.get("volumeName"), &format!("a volume named {}", quoted(name)))
        }
        (None, None) if inventory.classes.contains_key(class) => return None,
        // Nearly every cluster has a default class.
        (None, None) if !claim.class.is_present() => return None,
        (None, None) if class.is_empty() => {
            need(claim.class, &format!("a volume of {} with {}", claim.size, class_phrase(class)))
        }
        (None, None) => need(claim.class, &format!("the storage class {}", quoted(class))),
    };
    Some(finding.about(claim.object))
}

fn lost_to_default_class(claim: &ClaimSpec<'_>, volume: &Volume<'_>) -> Finding {
    let message = format!(
        "volume {} may stay unused: in a cluster with a default class, a claim that names none gets that class",
        quoted(volume.name)
    );
    Finding::new(Reason::IgnoredVolume, claim.class, message)
        .related(volume.object.root.at("metadata.name"), "this volume has no class")
        .help("set `storageClassName: \"\"` on the claim, or name one class on both")
}

fn outside_claims(workload: &Workload<'_>, defined: &HashSet<&str>) -> Vec<Finding> {
    let outside = workload.mounts.iter().filter_map(|mount| match mount {
        Mount::Shared(name) if !defined.contains(name.text()) => {
            Some(need(*name, &format!("an existing claim {name}")).about(workload.object))
        }
        _ => None,
    });
    outside.collect()
}
