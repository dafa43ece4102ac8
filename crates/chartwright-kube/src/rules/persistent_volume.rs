//! Persistent volumes.

use super::drivers::{DRIVERS, driver};
use super::selectors::node_selector;
use super::{Audit, Format, claim};
use crate::field::Field;
use crate::object::Object;

pub(super) fn volume(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    if !audit.required(spec) {
        return;
    }
    claim::fields_shared_with_volumes(audit, spec);
    if audit.minor >= 34 && spec.get("volumeAttributesClassName").is_present() {
        audit.required(spec.get("volumeAttributesClassName"));
        audit.required_when(spec.get("csi"), "with a `volumeAttributesClassName`");
    }
    claim::storage(audit, spec.at("capacity.storage"));
    for (_, other) in spec.get("capacity").entries().filter(|(key, _)| *key != "storage") {
        audit.forbidden(other, "in the capacity of a volume");
    }
    let reclaim = spec.get("persistentVolumeReclaimPolicy");
    audit.one_of(reclaim, &["Retain", "Delete", "Recycle"]);
    if spec.at("hostPath.path").str().is_some_and(|path| {
        path.starts_with('/') && path.split('/').all(|step| matches!(step, "" | "."))
    }) {
        audit.ensure(
            reclaim.text() != "Recycle",
            reclaim,
            "not be `Recycle` for the host's root folder",
        );
    }

    let affinity = spec.get("nodeAffinity");
    if affinity.is_present() && audit.required(affinity.get("required")) {
        node_selector(audit, affinity.get("required"));
    }
    let kinds: Vec<_> = ["local"].into_iter().chain(DRIVERS.map(|(kind, _)| kind)).collect();
    match audit.exactly_one(spec, &kinds) {
        Some(local) if local.key() == "local" => {
            audit.required_format(local.get("path"), Format::DirectPath);
            audit.required_when(affinity, "for a `local` volume");
        }
        Some(source) => {
            driver(audit, source);
            if source.key() == "csi" {
                csi(audit, source);
            }
        }
        None => {}
    }
}

fn csi(audit: &mut Audit, source: Field<'_>) {
    audit.required(source.get("volumeHandle"));
    let is_checked = |key: &str| key.ends_with("SecretRef") && key != "nodeStageSecretRef";
    for (_, secret) in
        source.entries().filter(|(key, secret)| is_checked(key) && secret.is_present())
    {
        audit.required_format(secret.get("name"), Format::DnsName);
        audit.required_format(secret.get("namespace"), Format::DnsLabel);
    }
}
