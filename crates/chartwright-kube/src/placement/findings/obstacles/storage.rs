//! Obstacles that a pod's claims put in its way.

use std::collections::BTreeSet;

use super::BlockedNodes;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::{listed, quoted};
use crate::placement::findings::claims;
use crate::placement::model::{Mount, ZONE};
use crate::placement::simulation::{Claim, ClaimState};
use crate::reason::Reason;

impl<'a> BlockedNodes<'_, 'a> {
    pub(super) fn mount_of(&self, claim: &Claim<'a>) -> Field<'a> {
        let field = self.workload.mounts.iter().find_map(|mount| match mount {
            Mount::Shared(name) => Some(*name).filter(|name| name.text() == claim.name),
            Mount::Own { prefix, suffix, spec } => (claim.name.starts_with(prefix)
                && claim.name.ends_with(suffix))
            .then_some(spec.class),
        });
        field.unwrap_or(self.workload.spec)
    }

    pub(super) fn volume_elsewhere(&self, claim: &Claim<'a>) -> Finding {
        let reached: Vec<_> =
            self.inventory.nodes.iter().filter(|node| claim.state.reaches(node)).collect();
        let zones: BTreeSet<_> = reached.iter().filter_map(|node| node.label(ZONE)).collect();
        let place = match zones.first() {
            _ if reached.is_empty() => "no node".to_owned(),
            Some(zone) if zones.len() == 1 => {
                format!("{} in zone {}", listed(reached.iter().map(|node| node.name)), quoted(zone))
            }
            _ => listed(reached.iter().map(|node| node.name)),
        };
        let message = format!(
            "the volume of claim {} can be mounted on {place}, and the pod can run only on {}",
            quoted(&claim.name),
            self.names()
        );
        let finding = Finding::new(Reason::UnschedulablePod, self.mount_of(claim), message);
        match claim.state {
            ClaimState::Provisioned { class, zone: None } => {
                let note = format!(
                    "class {} makes the volume within its `allowedTopologies`, without regard to the pod",
                    quoted(class.name)
                );
                finding.note(note).help(
                    "use a class with `volumeBindingMode: WaitForFirstConsumer` that allows the \
                     pod's zone, or move the pod",
                )
            }
            ClaimState::Provisioned { .. } => {
                finding.note("the volume is made in the zone of the first pod that mounts it").help(
                    "give each pod its own claim with a StatefulSet, or keep the pods in one zone",
                )
            }
            ClaimState::Bound(volume) if volume.in_release => finding
                .related(
                    volume.node_constraint(),
                    format!("this ties volume {} down", quoted(volume.name)),
                )
                .help("put the volume and the pod in the same place"),
            _ => finding.help(
                "let the pod run where the volume is, or bind the claim to a volume that the pod \
                 can reach",
            ),
        }
    }

    pub(super) fn no_volume(&self, claim: &Claim<'a>) -> Finding {
        let message =
            format!("claim {} can get no volume on {}", quoted(&claim.name), self.names());
        let finding = Finding::new(Reason::UnschedulablePod, self.mount_of(claim), message);
        match claim.state {
            ClaimState::AwaitsPod(class) if class.provisions() => {
                let finding = finding
                    .help("let the pod run in a zone that the class allows, or use another class");
                let remark = format!(
                    "class {} makes volumes only within its `allowedTopologies`",
                    quoted(class.name)
                );
                if class.in_release {
                    finding.related(class.root.get("allowedTopologies"), remark)
                } else {
                    finding.note(remark)
                }
            }
            _ => claims::with_closest_volume(finding, claim, self.simulation)
                .note(
                    "its class provisions nothing, so each claim needs a free volume on the \
                     node of its pod",
                )
                .help(
                    "add a volume of that class where the pod can run, or use a class with a \
                     provisioner",
                ),
        }
    }
}
