//! An object that nothing uses, which a name that resolves to nothing was probably meant for.

use super::index::{Index, is_headless};
use super::keys::has_key;
use super::ports::is_port;
use super::table::{Purpose, Reference};
use crate::object::Object;

/// There is none unless exactly one object could serve.
pub(super) fn spare<'a>(index: &Index<'a>, reference: &Reference<'a>) -> Option<&'a Object<'a>> {
    let mut spares = index
        .in_reach_of(reference)
        .filter(|it| !index.is_used_like(reference, it) && could_serve(index, reference, it));
    spares.next().filter(|_| spares.next().is_none())
}

fn could_serve<'a>(index: &Index<'a>, reference: &Reference<'a>, object: &Object<'a>) -> bool {
    match (reference.purpose, object.kind) {
        (Purpose::NamesPods, _) => false,
        (Purpose::Calls(keys), _) => {
            let wanted = keys.iter().map(|key| reference.beside(key)).find(|it| it.is_set());
            let mut ports = object.root.at("spec.ports").items();
            !is_headless(object) && wanted.is_none_or(|wanted| ports.any(|it| is_port(wanted, it)))
        }
        (_, "ConfigMap" | "Secret") => {
            fits(reference, object)
                && !index.is_referenced(object)
                && !is_found_by_label(object)
                && !is_read_by_name(index, object)
        }
        (Purpose::MayUse, _) => false,
        _ => !is_found_by_label(object),
    }
}

/// Whether a Secret or a ConfigMap has the type and the key that are wanted.
fn fits(reference: &Reference<'_>, object: &Object<'_>) -> bool {
    let kind = object.root.get("type").text();
    let is_for_pulling = reference.name.ancestors().any(|it| it.key() == "imagePullSecrets");
    let has_type = match reference.purpose {
        _ if kind.contains("docker") => is_for_pulling,
        Purpose::MayUse => !is_for_pulling && kind == "kubernetes.io/tls",
        _ => !kind.ends_with("token"),
    };
    has_type && reference.beside("key").non_empty().is_none_or(|key| has_key(object, key))
}

/// Such as a dashboard that a sidecar collects, or a role that is part of another.
fn is_found_by_label(object: &Object<'_>) -> bool {
    object.root.at("metadata.labels").entries().any(|(key, value)| {
        matches!(value.text(), "1" | "true") || key.contains("dashboard") || key.ends_with("type")
    })
}

/// A program may fetch it from the API, unless the name that it is told is that of a Service.
fn is_read_by_name(index: &Index<'_>, object: &Object<'_>) -> bool {
    index.run_time.is_told_of(object.name)
        && index.objects.named("", "Service", object.name).next().is_none()
}
