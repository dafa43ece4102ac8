//! The resources that containers ask for and quotas count.

use super::{Audit, Format};
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::spelling::{did_you_mean, nearest};

const CONTAINER_RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
const COUNTED_OBJECTS: [&str; 9] = [
    "pods",
    "services",
    "services.nodeports",
    "services.loadbalancers",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
];

/// Whether a request for the resource may be below its limit.
pub(crate) fn can_overcommit(name: &str) -> bool {
    !is_extended(name) && !name.starts_with("hugepages-")
}

/// A resource outside Kubernetes' own domain, such as a GPU.
fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// A resource with no domain that a quota can name.
pub(super) fn is_standard_resource(name: &str) -> bool {
    let unsided = name.strip_prefix("limits.").or(name.strip_prefix("requests.")).unwrap_or(name);
    let is_storage = matches!(name, "storage" | "requests.storage");
    let is_pages = name.strip_prefix("requests.").unwrap_or(name).starts_with("hugepages-");
    CONTAINER_RESOURCES.contains(&unsided)
        || COUNTED_OBJECTS.contains(&name)
        || is_storage
        || is_pages
}

pub(super) fn is_container_resource(name: &str) -> bool {
    let has_domain = name.contains('/') && !(is_extended(name) && name.starts_with("requests."));
    has_domain || CONTAINER_RESOURCES.contains(&name) || name.starts_with("hugepages-")
}

pub(super) fn container_resource_name(audit: &mut Audit, amount: Field<'_>) {
    let name = amount.key();
    if !is_container_resource(name) {
        let help = match nearest(name, CONTAINER_RESOURCES) {
            Some(meant) => did_you_mean(meant),
            None => {
                "use `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or `example.com/NAME`"
                    .to_owned()
            }
        };
        let message = format!("{} is not a resource of containers", quoted(name));
        audit.report(Finding::at_key(Reason::InvalidName, amount, message).help(help));
    }
    audit.key_format(amount, Format::LabelKey);
}

pub(super) fn resource_amount(audit: &mut Audit, amount: Field<'_>) {
    audit.not_negative_quantity(amount);
    let name = amount.key();
    if COUNTED_OBJECTS.contains(&name) || is_extended(name) && !name.starts_with("requests.") {
        audit.ensure(amount.quantity().unwrap_or_default().is_whole(), amount, "be a whole number");
    }
}
