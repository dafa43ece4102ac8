//! Repeats that a create accepts and that server-side apply refuses: it merges these lists by key.

use super::Audit;
use crate::containers::containers;
use crate::field::Field;
use crate::object::Object;
use crate::reason::Reason;

pub(super) const NOTE: &str = "Helm 4 installs by server-side apply, which refuses this";

pub(super) fn repeats(audit: &mut Audit, object: &Object<'_>) {
    audit.with_reason(Reason::ApplyFails, NOTE, |audit| {
        audit.unique(object.root.at("metadata.finalizers").items());
        if (object.group(), object.kind) == ("", "ServiceAccount") {
            unique_by_key(audit, object.root.get("secrets"), "name");
            let unnamed = object.root.get("secrets").items().map(|secret| secret.get("name"));
            unnamed.filter(|name| !name.is_written()).for_each(|name| audit.missing(name, ""));
        }
        if let Some(template) = object.pod_template() {
            pod(audit, template.get("spec"));
        }
    });
}

fn pod(audit: &mut Audit, spec: Field<'_>) {
    unique_by_key(audit, spec.get("imagePullSecrets"), "name");
    unique_by_key(audit, spec.get("hostAliases"), "ip");
    for container in containers(spec) {
        unique_by_key(audit, container.get("env"), "name");
        let ports = container.get("ports").items().map(|port| {
            (port, (port.get("containerPort").int(), port.get("protocol").text_or("TCP")))
        });
        audit.unique_by(ports, "number and protocol");
    }
}

/// Two empty or absent keys are a repeat too.
fn unique_by_key<'a>(audit: &mut Audit, list: Field<'a>, key: &'a str) {
    let keys = list.items().filter(|item| item.is_map()).map(|item| item.get(key));
    audit.unique_by(keys.map(|key| (key, key.text())), "");
}
