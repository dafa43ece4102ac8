//! Environment variables, and the fields of a pod that they and volumes can expose.

use crate::field::Field;
use crate::quantity::Quantity;
use crate::rules::{Audit, Format};

const VARIABLE_FIELDS: [&str; 10] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.host",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const SIZE_DIVISORS: [&str; 13] =
    ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

pub(super) fn variables(audit: &mut Audit, container: Field<'_>) {
    let name_format = if audit.minor >= 32 { Format::EnvName } else { Format::StrictEnvName };
    let variables = container.get("env");
    for variable in variables.items() {
        audit.required_format(variable.get("name"), name_format);
        if variable.get("valueFrom").is_present() {
            audit.unset(variable.get("value"), "together with `valueFrom`");
            source(audit, variable.get("valueFrom"));
        }
    }

    for source in container.get("envFrom").items() {
        audit.format(source.get("prefix"), name_format);
        if let Some(reference) = audit.exactly_one(source, &["configMapRef", "secretRef"]) {
            // The server checks this name as a prefix, which may end with a dash.
            let name = reference.get("name");
            if audit.required(name) && !Format::DnsName.admits_prefix(name.text()) {
                audit.format(name, Format::DnsName);
            }
        }
    }
}

fn source(audit: &mut Audit, from: Field<'_>) {
    let sources = ["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"];
    let Some(source) = audit.exactly_one(from, &sources[..if audit.minor >= 35 { 5 } else { 4 }])
    else {
        return;
    };
    match source.key() {
        "fieldRef" if audit.minor < 29 && source.get("fieldPath").text() == "status.hostIPs" => {
            audit.invalid(source.get("fieldPath"), "be `status.hostIP` before Kubernetes 1.29")
        }
        "fieldRef" => field_reference(audit, source, &VARIABLE_FIELDS),
        "resourceFieldRef" => resource_reference(audit, source),
        "fileKeyRef" => audit.all_required(source, &["volumeName", "path", "key"]),
        _ => {
            audit.required_format(source.get("name"), Format::DnsName);
            audit.required_format(source.get("key"), Format::ConfigKey);
        }
    }
}

pub(super) fn field_reference(audit: &mut Audit, reference: Field<'_>, allowed: &[&str]) {
    audit.one_of(reference.get("apiVersion"), &["v1"]);
    let path = reference.get("fieldPath");
    let key = match path.text().strip_suffix("']").and_then(|start| start.split_once("['")) {
        Some(("metadata.labels", key)) => key.to_owned(),
        Some(("metadata.annotations", key)) => key.to_lowercase(),
        _ => return audit.required_one_of(path, allowed),
    };
    audit.ensure(Format::LabelKey.admits(&key), path, "have a valid key between `['` and `']`");
}

pub(super) fn resource_reference(audit: &mut Audit, reference: Field<'_>) {
    let resource = reference.get("resource");
    let name =
        resource.text().strip_prefix("limits.").or(resource.text().strip_prefix("requests."));
    let divisors: &[&str] = match name {
        Some("cpu") => &["1m", "1"],
        Some("memory" | "ephemeral-storage") => &SIZE_DIVISORS,
        Some(name) if name.starts_with("hugepages-") && audit.minor >= 23 => &SIZE_DIVISORS,
        _ => {
            audit.required(resource);
            return audit.invalid(
                resource,
                "be `limits.` or `requests.` and then `cpu`, `memory` or `ephemeral-storage`",
            );
        }
    };
    let divisor = reference.get("divisor");
    if let Some(amount) = divisor.quantity().filter(|amount| *amount != Quantity::ZERO) {
        let is_allowed = divisors.iter().any(|allowed| Quantity::parse(allowed) == Some(amount));
        audit.ensure(is_allowed, divisor, format_args!("be one of {}", divisors.join(", ")));
    }
}
