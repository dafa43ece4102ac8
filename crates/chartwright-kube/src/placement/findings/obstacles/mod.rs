//! Why no node takes a pod: the obstacle that stopped the nodes that came closest.

mod neighbours;
mod nodes;
mod storage;

use std::collections::{BTreeMap, BTreeSet};

use super::prose::node_names;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::{counted, quoted};
use crate::placement::model::{Inventory, Node, PodTerm, Workload};
use crate::placement::simulation::{Obstacle, Simulation, WorkloadResult};
use crate::reason::Reason;

const PREFER: &str =
    "prefer instead of require (`preferredDuringSchedulingIgnoredDuringExecution`)";
/// Every node may have a taint of its own, so only the first few obstacles are named.
const MOST_REMARKS: usize = 5;

/// The nodes that one obstacle rules out for one workload.
struct BlockedNodes<'s, 'a> {
    simulation: &'s Simulation<'a>,
    inventory: &'a Inventory<'a>,
    result: &'s WorkloadResult<'a>,
    workload: &'a Workload<'a>,
    nodes: &'s [usize],
}

/// Why an obstacle keeps the pods out, and the way around it.
struct Explanation {
    cause: String,
    help: String,
}

/// A finding whose message is the cause alone.
pub(super) fn explain<'a>(
    obstacles: &BTreeMap<Obstacle<'a>, Vec<usize>>,
    result: &WorkloadResult<'a>,
    simulation: &Simulation<'a>,
) -> Option<Finding> {
    let blocked = |nodes| BlockedNodes {
        simulation,
        inventory: simulation.inventory,
        result,
        workload: result.workload,
        nodes,
    };
    let mut closest_first = obstacles.iter().rev();
    let (cause, nodes) = closest_first.next()?;
    let mut finding = blocked(nodes).finding(*cause);
    for (obstacle, nodes) in closest_first.take(MOST_REMARKS) {
        let (field, rule) = blocked(nodes).rule(*obstacle);
        let remark = format!("{rule} rules out {}", node_names(simulation.inventory, nodes));
        finding =
            if field.is_present() { finding.related(field, remark) } else { finding.note(remark) };
    }
    Some(finding)
}

impl<'a> BlockedNodes<'_, 'a> {
    /// Where in the pod's spec an obstacle is written or would be overcome, and what to call it.
    fn rule(&self, obstacle: Obstacle<'a>) -> (Field<'a>, String) {
        let (spec, rules) = (self.workload.spec, &self.workload.pod_rules);
        let named = |field, name: &str| (field, name.to_owned());
        match obstacle {
            Obstacle::NodeSelector => named(spec.get("nodeSelector"), "the node selector"),
            Obstacle::NodeAffinity => named(self.workload.node_rules.affinity, "the node affinity"),
            Obstacle::Cordon => named(spec.get("tolerations"), "a cordon"),
            Obstacle::Taint(taint) => {
                (spec.get("tolerations"), format!("the taint {}", quoted(&taint.to_string())))
            }
            Obstacle::SpreadLabel(spread) => {
                named(rules.spreads[spread].term.field.get("topologyKey"), "the lack of this label")
            }
            Obstacle::AntiAffinity(term) => {
                named(requirement(&rules.anti_affinity[term]), "the anti-affinity")
            }
            Obstacle::OthersAntiAffinity { workload, .. } => (
                spec.get("affinity"),
                format!("the anti-affinity of {}", self.inventory.workloads[workload].object.id()),
            ),
            Obstacle::Affinity(term) => {
                named(requirement(&rules.affinity[term]), "the pod affinity")
            }
            Obstacle::HostPort(port) => {
                let port = &self.workload.host_ports[port];
                (port.field, format!("host port {port}"))
            }
            Obstacle::Disk(disk) => named(self.workload.disks[disk].name, "the disk"),
            Obstacle::VolumeElsewhere(claim) | Obstacle::NoVolume(claim) => {
                let claim = &self.simulation.binder.claims[claim];
                (self.mount_of(claim), format!("claim {}", quoted(&claim.name)))
            }
            Obstacle::Resource(name) => {
                (self.largest_request(name), format!("a lack of {}", quoted(name)))
            }
            Obstacle::Skew(spread) => {
                named(rules.spreads[spread].term.field.get("maxSkew"), "the spread constraint")
            }
        }
    }

    fn finding(&self, obstacle: Obstacle<'a>) -> Finding {
        let rules = &self.workload.pod_rules;
        let Explanation { cause, help } = match obstacle {
            Obstacle::NodeSelector => self.node_selector(),
            Obstacle::NodeAffinity => Explanation {
                cause: "no node matches the required node affinity".to_owned(),
                help: format!("label a node to match, correct the terms, or {PREFER}"),
            },
            Obstacle::Cordon => Explanation {
                cause: format!("{} cordoned", self.subject("is", "are")),
                help: "run `kubectl uncordon`, or add a node".to_owned(),
            },
            Obstacle::Taint(taint) => self.taint(taint),
            Obstacle::SpreadLabel(spread) => self.spread_label(&rules.spreads[spread]),
            Obstacle::AntiAffinity(term) => self.anti_affinity(&rules.anti_affinity[term]),
            Obstacle::OthersAntiAffinity { workload, term } => {
                return self.others_anti_affinity(&self.inventory.workloads[workload], term);
            }
            Obstacle::Affinity(term) => self.affinity(&rules.affinity[term]),
            Obstacle::HostPort(port) => Explanation {
                cause: format!(
                    "host port {} is taken on {}",
                    self.workload.host_ports[port],
                    self.names()
                ),
                help: "add nodes, run fewer pods, or use a Service in place of the host's port"
                    .to_owned(),
            },
            Obstacle::Disk(disk) => Explanation {
                cause: format!(
                    "another pod has the disk {} on {}",
                    self.workload.disks[disk].name,
                    self.names()
                ),
                help: "give each pod its own claim with a StatefulSet, or run one pod".to_owned(),
            },
            Obstacle::VolumeElsewhere(claim) => {
                return self.volume_elsewhere(&self.simulation.binder.claims[claim]);
            }
            Obstacle::NoVolume(claim) => {
                return self.no_volume(&self.simulation.binder.claims[claim]);
            }
            Obstacle::Resource(name) => self.resource(name),
            Obstacle::Skew(spread) => self.skew(&rules.spreads[spread]),
        };
        let (field, _) = self.rule(obstacle);
        let finding = Finding::new(Reason::UnschedulablePod, field, cause).help(help);
        let count = self.workload.count_field;
        if self.result.placed > 0 && count.is_present() {
            return finding.related(
                count,
                format!(
                    "asks for {}, of which {} can be placed",
                    counted(self.result.wanted, "pod"),
                    self.result.placed
                ),
            );
        }
        finding
    }

    fn hosts(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.nodes.iter().map(|&node| &self.inventory.nodes[node])
    }

    fn names(&self) -> String {
        node_names(self.inventory, self.nodes)
    }

    /// The nodes' names, with the verb that suits their number.
    fn subject(&self, singular: &str, plural: &str) -> String {
        format!("{} {}", self.names(), if self.nodes.len() == 1 { singular } else { plural })
    }

    fn values_of(&self, key: &str) -> BTreeSet<&'a str> {
        self.inventory.nodes.iter().filter_map(|node| node.label(key)).collect()
    }
}

/// The `required…` key above a term, which is what a person would change.
fn requirement<'a>(term: &PodTerm<'a>) -> Field<'a> {
    term.field.parent().filter(|terms| terms.len() == 1).unwrap_or(term.field)
}
