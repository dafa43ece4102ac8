//! What a create accepts and server-side apply refuses: repeats in the lists that it merges by key,
//! and nulls in custom resources.

use super::Audit;
use crate::containers::{containers, protocol};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;
use crate::schema::{Type, is_ignored_status};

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

/// A create drops these nulls before it validates, and an apply does not.
pub(super) fn nulls<'a>(audit: &mut Audit, value: Field<'a>, of: Type<'a>) {
    if !matches!(of, Type::Custom(_) | Type::CustomResource { .. }) {
        return;
    }
    for inner in value.items().chain(value.entries().map(|(_, entry)| entry)) {
        let expected = of.child(inner.key()).unwrap_or(Type::Any);
        if !inner.is_present() && !value.is_list() && refuses_null(expected) {
            let message = format!("{} is null, which its CRD does not allow", inner.name());
            let finding = Finding::at_key(Reason::ApplyFails, inner, message);
            audit.report(finding.note(NOTE).help("leave the key out when it has no value"));
        } else if !matches!(expected, Type::Custom(schema) if is_ignored_status(schema)) {
            nulls(audit, inner, expected);
        }
    }
}

/// Whether an apply fails if it leaves a null in a field of this type.
pub(crate) fn refuses_null(of: Type<'_>) -> bool {
    let Type::Custom(schema) = of else {
        return false;
    };
    let takes_null = schema.get("nullable").is_true() || schema.get("default").is_present();
    schema.get("type").is_set() && !takes_null && !is_ignored_status(schema)
}

fn pod(audit: &mut Audit, spec: Field<'_>) {
    unique_by_key(audit, spec.get("imagePullSecrets"), "name");
    unique_by_key(audit, spec.get("hostAliases"), "ip");
    for container in containers(spec) {
        unique_by_key(audit, container.get("env"), "name");
        let ports = container
            .get("ports")
            .items()
            .map(|port| (port, (port.get("containerPort").int(), protocol(port))));
        audit.unique_by(ports, "number and protocol");
    }
}

/// Two empty or absent keys are a repeat too.
fn unique_by_key<'a>(audit: &mut Audit, list: Field<'a>, key: &'a str) {
    let keys = list.items().filter(|item| item.is_map()).map(|item| item.get(key));
    audit.unique_by(keys.map(|key| (key, key.text())), "");
}
