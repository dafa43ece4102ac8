//! Phrases that several findings share.

use crate::finding::Finding;
use crate::phrases::{listed, quoted};
use crate::placement::model::{HOSTNAME, Inventory, Volume, ZONE};
use crate::selector::Requirement;

pub(super) fn node_names(inventory: &Inventory<'_>, nodes: &[usize]) -> String {
    listed(nodes.iter().map(|&node| inventory.nodes[node].name))
}

/// What the nodes that share a value of this label are called.
pub(super) fn domain_noun(topology_key: &str) -> String {
    match topology_key {
        HOSTNAME => "node".to_owned(),
        ZONE => "zone".to_owned(),
        key => format!("{} value", quoted(key)),
    }
}

/// A selector as kubectl takes it, in backticks.
pub(super) fn selector<'r>(requirements: impl IntoIterator<Item = &'r Requirement<'r>>) -> String {
    let written = requirements.into_iter().map(|Requirement { key, operator, values }| {
        match (*operator, &values[..]) {
            ("In", [value]) => format!("{key}={value}"),
            ("Exists", _) => (*key).to_owned(),
            ("DoesNotExist", _) => format!("!{key}"),
            _ => format!("{key} {} ({})", operator.to_lowercase(), values.join(",")),
        }
    });
    format!("`{}`", written.collect::<Vec<_>>().join(",").escape_debug())
}

/// "class `fast`" or "no class".
pub(super) fn class_phrase(name: &str) -> String {
    if name.is_empty() { "no class".to_owned() } else { format!("class {}", quoted(name)) }
}

/// The way to give a claim the class of `volume`.
pub(super) fn take_class_of(volume: &Volume<'_>) -> String {
    format!("set `storageClassName: {:?}` on the claim", volume.class)
}

/// Adds a remark on a volume, at its name if the release has it.
pub(super) fn remark_on(finding: Finding, volume: &Volume<'_>, remark: String) -> Finding {
    if volume.in_release {
        finding.related(volume.object.root.at("metadata.name"), remark)
    } else {
        finding.note(remark)
    }
}
