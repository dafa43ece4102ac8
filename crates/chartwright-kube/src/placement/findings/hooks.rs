//! Hooks that Helm waits for before it has created what they need.

use std::collections::{HashMap, HashSet};

use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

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
const CLAIM: &str = "PersistentVolumeClaim";

/// Where a volume, or one source of a projected volume, names an object.
const VOLUME_REFERENCES: [(&str, &str); 4] = [
    ("ConfigMap", "configMap.name"),
    ("Secret", "secret.secretName"),
    ("Secret", "secret.name"),
    (CLAIM, "persistentVolumeClaim.claimName"),
];
/// Where an item of `env` or `envFrom` names an object.
const ENVIRONMENT_REFERENCES: [(&str, &str); 4] = [
    ("ConfigMap", "valueFrom.configMapKeyRef.name"),
    ("Secret", "valueFrom.secretKeyRef.name"),
    ("ConfigMap", "configMapRef.name"),
    ("Secret", "secretRef.name"),
];
const POD_REFERENCES: [(&str, &str); 3] = [
    ("ServiceAccount", "serviceAccountName"),
    ("PriorityClass", "priorityClassName"),
    ("RuntimeClass", "runtimeClassName"),
];
const CLAIM_REFERENCES: [(&str, &str); 2] =
    [("StorageClass", "spec.storageClassName"), ("PersistentVolume", "spec.volumeName")];

/// When Helm first creates an object. The hooks of one event go by weight, then by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CreationOrder<'a> {
    /// A position in [`EVENTS`].
    event: usize,
    weight: i64,
    name: &'a str,
}

pub(crate) fn early_hooks<'a>(
    objects: &[Object<'a>],
    namespace: &'a str,
    existing: &[Object<'a>],
) -> Vec<Finding> {
    let identity = |kind, namespace, name| match kind {
        "StorageClass" | "PersistentVolume" | "PriorityClass" | "RuntimeClass" => (kind, "", name),
        _ => (kind, namespace, name),
    };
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
        let Some((template, start)) = hook.pod_template().zip(creation_order(hook)) else {
            continue;
        };
        let mut wanted = pod_references(template.get("spec"));
        let mut seen = HashSet::new();
        while let Some((kind, name)) = wanted.pop() {
            let identity = identity(kind, hook.namespace.unwrap_or(namespace), name.text());
            let Some(needed) = earliest.get(&identity).filter(|_| seen.insert(identity)) else {
                continue;
            };
            if creation_order(needed).is_some_and(|creation| creation > start) {
                findings.push(too_early(hook, start, name, needed));
            } else if kind == CLAIM {
                wanted.extend(references([needed.root], &CLAIM_REFERENCES));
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

fn pod_references(spec: Field<'_>) -> Vec<(&'static str, Field<'_>)> {
    let volumes = spec.get("volumes").items();
    let projections = volumes.clone().flat_map(|volume| volume.at("projected.sources").items());
    let containers = spec.get("initContainers").items().chain(spec.get("containers").items());
    let environment = containers
        .flat_map(|container| container.get("env").items().chain(container.get("envFrom").items()));
    let mut all = references([spec], &POD_REFERENCES);
    all.extend(references(volumes.chain(projections), &VOLUME_REFERENCES));
    all.extend(references(environment, &ENVIRONMENT_REFERENCES));
    all.reverse();
    all
}

/// The kind and name of each object that `owners` cannot do without.
fn references<'a>(
    owners: impl IntoIterator<Item = Field<'a>>,
    paths: &[(&'static str, &'static str)],
) -> Vec<(&'static str, Field<'a>)> {
    let is_optional = |name: Field<'_>| {
        name.parent().is_some_and(|reference| reference.get("optional").is_true())
    };
    let named = owners
        .into_iter()
        .flat_map(|owner| paths.iter().map(move |(kind, path)| (*kind, owner.at(path))));
    named.filter(|(_, name)| name.is_set() && !is_optional(*name)).collect()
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
    Finding::new(Reason::HookOrder, name, message)
        .related(needed.root.at("metadata.name"), remark)
        .help(help)
        .about(hook)
}
