//! Claims that get no volume.

use std::collections::{BTreeMap, BTreeSet};

use super::prose::{class_phrase, remark_on, take_class_of};
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::{listed, quoted};
use crate::placement::model::{Mismatch, Volume};
use crate::placement::simulation::{Claim, ClaimState, Simulation};
use crate::reason::Reason;

/// Why a claim gets no volume.
struct Cause<'a> {
    /// What is at fault.
    field: Field<'a>,
    text: String,
    help: String,
}

/// The claims of one template share a finding.
pub(crate) fn unbound_claims(simulation: &Simulation<'_>) -> Vec<Finding> {
    let mut by_spec: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for claim in simulation.binder.claims_of_release().filter(|claim| is_unbindable(claim)) {
        by_spec.entry(claim.spec.spec.span()).or_default().push(claim);
    }
    by_spec.values().map(|claims| unbound(claims, simulation)).collect()
}

/// A claim that only waits for a pending pod is not at fault.
fn is_unbindable(claim: &Claim<'_>) -> bool {
    let skips_scheduler = || claim.consumers.iter().any(|pod| pod.workload.node_name().is_some());
    match claim.state {
        ClaimState::Unbound => true,
        ClaimState::AwaitsPod(_) => skips_scheduler(),
        _ => false,
    }
}

fn unbound<'a>(claims: &[&Claim<'a>], simulation: &Simulation<'a>) -> Finding {
    let claim = claims[0];
    let Cause { field, text: cause, help } = cause(claim, simulation);
    let noun = if claims.len() == 1 { "claim" } else { "claims" };
    let message = format!(
        "{noun} {} will stay pending: {cause}",
        listed(claims.iter().map(|claim| claim.name.as_str()))
    );
    let mut finding = if claim.spec.in_release {
        Finding::new(Reason::UnboundClaim, field, message)
    } else {
        Finding::general(Reason::UnboundClaim, message).note("the claim is in the cluster already")
    };
    if claim.spec.volume_name().is_none() {
        finding = with_closest_volume(finding, claim, simulation);
    }
    let consumers = claim.consumers.iter().map(|pod| pod.workload.object);
    let waiting: BTreeSet<_> = consumers.clone().map(|object| object.id()).collect();
    if !waiting.is_empty() {
        finding = finding.note(format!(
            "the pods of {} cannot start without it",
            listed(waiting.iter().map(String::as_str))
        ));
    }
    if consumers.clone().any(|object| object.hook.is_some()) {
        finding = finding.note("Helm waits for a hook until its timeout");
    }
    finding.help(help).about(claim.spec.object)
}

fn cause<'a>(claim: &Claim<'a>, simulation: &Simulation<'a>) -> Cause<'a> {
    let (spec, inventory) = (claim.spec, simulation.inventory);
    if let Some(name) = spec.volume_name() {
        return named_volume(name, claim, simulation);
    }
    let class = inventory.class_name(spec);
    let usable = inventory.classes.values().filter(|class| class.provisions());
    let name_a_class = match usable.clone().next() {
        Some(_) => {
            format!("name a class that provisions ({})", listed(usable.map(|class| class.name)))
        }
        None => "add a storage class with a provisioner".to_owned(),
    };
    let cause = match inventory.classes.get(class) {
        Some(_) if matches!(claim.state, ClaimState::AwaitsPod(_)) => {
            let text =
                "its class waits for the scheduler, which never sees a pod with a `nodeName`";
            let help = "select the node with `nodeSelector` instead";
            return Cause { field: spec.class, text: text.to_owned(), help: help.to_owned() };
        }
        Some(found) => {
            format!("class {} provisions nothing with {}", quoted(class), quoted(found.provisioner))
        }
        None if !spec.class.is_present() => {
            "no class is named, the cluster has no default class".to_owned()
        }
        None if class.is_empty() => "`\"\"` asks for no class".to_owned(),
        None => format!("there is no storage class {}", quoted(class)),
    };
    let (field, help) = match closest_volume(claim, simulation) {
        Some((volume, Mismatch::Class)) => (
            spec.class,
            format!("{} to use {}, or {name_a_class}", take_class_of(volume), quoted(volume.name)),
        ),
        Some((_, mismatch)) => (
            spec.demand(mismatch),
            format!("make the claim and the volume agree, or {name_a_class}"),
        ),
        None => {
            (spec.class, format!("{name_a_class}, or add a volume with {}", class_phrase(class)))
        }
    };
    Cause { field, text: format!("{cause}, and no free volume matches"), help }
}

fn named_volume<'a>(name: &str, claim: &Claim<'a>, simulation: &Simulation<'a>) -> Cause<'a> {
    let at_name = |text, help: &str| Cause {
        field: claim.spec.spec.get("volumeName"),
        text,
        help: help.to_owned(),
    };
    let Some(volume) = simulation.inventory.volumes.iter().find(|volume| volume.name == name)
    else {
        return at_name(
            format!("there is no volume {}", quoted(name)),
            "create the volume, or leave `volumeName` out",
        );
    };
    if let Some(owner) = ownership(volume, simulation) {
        return at_name(
            owner,
            "name another volume, or clear this one's `claimRef` if its data may be reused",
        );
    }
    let class = simulation.inventory.class_name(claim.spec);
    let mismatch = volume.mismatches(claim.spec, class).next().unwrap_or(Mismatch::Class);
    let help = match mismatch {
        Mismatch::Class => format!("{}, or name one class on both", take_class_of(volume)),
        _ => "make the claim and the volume agree".to_owned(),
    };
    let text = difference(volume, claim, class, mismatch);
    Cause { field: claim.spec.demand(mismatch), text, help }
}

/// Why a volume is unavailable, if it is.
fn ownership(volume: &Volume<'_>, simulation: &Simulation<'_>) -> Option<String> {
    let name = quoted(volume.name);
    if let Some(holder) = simulation.binder.holder(volume) {
        return Some(format!("volume {name} goes to claim {}", quoted(&holder.name)));
    }
    let (namespace, claim) = volume.reserved_for?;
    Some(match namespace {
        _ if volume.is_released => format!("volume {name} is Released, and binds to no new claim"),
        "" => format!("the `claimRef` of volume {name} has no namespace, and so matches no claim"),
        _ => format!("volume {name} is reserved for {}", quoted(&format!("{namespace}/{claim}"))),
    })
}

/// A volume that differs from what the claim asks for in one way only.
fn closest_volume<'a>(
    claim: &Claim<'a>,
    simulation: &Simulation<'a>,
) -> Option<(&'a Volume<'a>, Mismatch)> {
    let class = simulation.inventory.class_name(claim.spec);
    let misses = simulation.inventory.volumes.iter().filter_map(|volume| {
        let mut mismatches = volume.mismatches(claim.spec, class);
        let only = mismatches.next().filter(|_| mismatches.next().is_none())?;
        is_available_to(volume, claim, simulation).then_some((volume, only))
    });
    misses.min_by_key(|(volume, mismatch)| (!volume.in_release, *mismatch == Mismatch::Class))
}

pub(super) fn is_available_to(
    volume: &Volume<'_>,
    claim: &Claim<'_>,
    simulation: &Simulation<'_>,
) -> bool {
    simulation.binder.holder(volume).is_none()
        && (volume.reserved_for.is_none()
            || volume.is_reserved_for(claim.spec.namespace, &claim.name))
}

/// Adds what keeps the most likely volume from the claim.
pub(super) fn with_closest_volume<'a>(
    finding: Finding,
    claim: &Claim<'a>,
    simulation: &Simulation<'a>,
) -> Finding {
    let class = simulation.inventory.class_name(claim.spec);
    let different = closest_volume(claim, simulation)
        .map(|(volume, mismatch)| (volume, difference(volume, claim, class, mismatch)));
    let owned = || {
        let volumes = simulation.inventory.volumes.iter();
        let mut matching =
            volumes.filter(|volume| volume.mismatches(claim.spec, class).next().is_none());
        matching.find_map(|volume| Some((volume, ownership(volume, simulation)?)))
    };
    match different.or_else(owned) {
        Some((volume, remark)) => remark_on(finding, volume, remark),
        None => finding,
    }
}

/// `class` is the claim's, after defaulting.
pub(super) fn difference(
    volume: &Volume<'_>,
    claim: &Claim<'_>,
    class: &str,
    mismatch: Mismatch,
) -> String {
    let spec = claim.spec;
    let modes = |modes: &BTreeSet<&str>| listed(modes.iter().copied());
    let contrast = match mismatch {
        Mismatch::Class if spec.class.is_present() || class.is_empty() => {
            format!("has {}, and the claim has {}", class_phrase(volume.class), class_phrase(class))
        }
        Mismatch::Class => format!(
            "has {}, and a claim that names none gets the default class {}",
            class_phrase(volume.class),
            quoted(class)
        ),
        Mismatch::Size => {
            format!("holds {}, and the claim asks for {}", volume.capacity, spec.size)
        }
        Mismatch::AccessModes => format!(
            "offers {}, and the claim asks for {}",
            modes(&volume.access_modes),
            modes(&spec.access_modes)
        ),
        Mismatch::VolumeMode => "has another `volumeMode` than the claim".to_owned(),
        Mismatch::AttributesClass => {
            "has another `volumeAttributesClassName` than the claim".to_owned()
        }
        Mismatch::Selector => "lacks the labels that the claim selects".to_owned(),
    };
    format!("volume {} {contrast}", quoted(volume.name))
}
