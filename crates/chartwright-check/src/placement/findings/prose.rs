//! Phrases that several findings share.

use crate::field::quoted;
use crate::placement::model::{HOSTNAME, Inventory, Volume, ZONE};
use crate::selector::Requirement;

const MOST_LISTED: usize = 3;

/// "1 pod" or "2 pods".
pub(super) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// "`a`, `b`, `c` and 2 more".
pub(super) fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut names = names.into_iter();
    let mut parts: Vec<_> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    let others = names.count();
    if others > 0 {
        parts.push(format!("{others} more"));
    }
    match parts.pop() {
        None => "none".to_owned(),
        Some(only) if parts.is_empty() => only,
        Some(last) => format!("{} and {last}", parts.join(", ")),
    }
}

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
