//! Hooks that Helm waits for before it has created what they need.

use std::collections::{HashMap, HashSet};

use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;
use crate::references::at_link;
use crate::references::table::{CLAIM, Reference, is_cluster_wide, references};

const INSTALL: &str = "install";
/// The life of a release. Objects that are not hooks are created at `INSTALL`.
const EVENTS: [&str; 10] = [
    "pre-install",
    INSTALL,
    "post-install",
    "pre-upgrade",
    "post-upgrade",
    "pre-rollback",
    "post-rollback",
    "test",
    "pre-delete",
    "post-delete",
];

/// When Helm first creates an object. The hooks of one event go by weight, then by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CreationOrder<'a> {
    /// A position in [`EVENTS`].
    event: usize,
    weight: i64,
    name: &'a str,
}

pub(crate) fn early_hooks<'a>(
    objects: &'a [Object<'a>],
    namespace: &'a str,
    existing: &[Object<'a>],
) -> Vec<Finding> {
    let identity =
        |kind, namespace, name| (kind, if is_cluster_wide(kind) { "" } else { namespace }, name);
    let identity_of = |object: &Object<'a>| {
        identity(object.kind, object.namespace.unwrap_or(namespace), object.name)
    };
    let existing: HashSet<_> = existing.iter().map(identity_of).collect();
    let mut latest_first: Vec<_> =
        objects.iter().filter(|object| !existing.contains(&identity_of(object))).collect();
    latest_first.sort_by_cached_key(|object| std::cmp::Reverse(creation_order(object)));
    let earliest: HashMap<_, _> =
        latest_first.into_iter().map(|object| (identity_of(object), object)).collect();

    let mut findings = Vec::new();
    for hook in objects
        .iter()
        .filter(|object| object.hook.is_some() && matches!(object.kind, "Job" | "Pod"))
    {
        let Some(start) = creation_order(hook) else {
            continue;
        };
        let mut wanted = Vec::from_iter(needs(hook));
        let mut seen = HashSet::new();
        while let Some(Reference { kind, name, .. }) = wanted.pop() {
            let identity = identity(kind, hook.namespace.unwrap_or(namespace), name.text());
            let Some(needed) = earliest.get(&identity).filter(|_| seen.insert(identity)) else {
                continue;
            };
            if creation_order(needed).is_some_and(|creation| creation > start) {
                findings.push(too_early(hook, start, name, needed));
            } else if kind == CLAIM {
                wanted.extend(needs(needed));
            }
        }
    }
    findings
}

/// None for a hook of no event that Helm knows.
fn creation_order<'a>(object: &Object<'a>) -> Option<CreationOrder<'a>> {
    let (events, weight) =
        object.hook.as_ref().map_or((&[INSTALL][..], 0), |hook| (&hook.events, hook.weight));
    let event = EVENTS.iter().position(|event| events.contains(event))?;
    Some(CreationOrder { event, weight, name: object.name })
}

/// The objects that `object` cannot do without, the last first.
fn needs<'a>(object: &'a Object<'a>) -> impl Iterator<Item = Reference<'a>> {
    references(object).into_iter().filter(|it| !it.is_optional()).rev()
}

fn too_early(
    hook: &Object<'_>,
    CreationOrder { event, weight, .. }: CreationOrder<'_>,
    name: Field<'_>,
    needed: &Object<'_>,
) -> Finding {
    let event = EVENTS[event];
    let (remark, help) = match &needed.hook {
        Some(other) if other.events.contains(&event) => (
            "hooks run by weight, and those of equal weight by name",
            format!("give {} a `helm.sh/hook-weight` below {weight}", needed.id()),
        ),
        _ => (
            "this is created only once the hook has finished",
            format!(
                "make {} a {event} hook with a weight below {weight}, or run this hook later",
                needed.id()
            ),
        ),
    };
    let message = format!("the {event} hook needs {}, which Helm creates after it", needed.id());
    at_link(Reason::HookOrder, name, message)
        .related(needed.root.at("metadata.name"), remark)
        .help(help)
        .about(hook)
}
