//! A pod's volumes.

use std::collections::HashMap;

use super::projections;
use crate::field::Field;
use crate::rules::{Audit, Format, claim, drivers, metadata};

/// A volume that has the name of one of a StatefulSet's `claims` is replaced, and not looked at.
pub(super) fn volumes(audit: &mut Audit, volumes: Field<'_>, claims: &HashMap<&str, Field<'_>>) {
    let kept = || volumes.items().filter(|volume| !claims.contains_key(volume.get("name").text()));
    for volume in kept() {
        audit.required_format(volume.get("name"), Format::DnsLabel);
        // With no source, a volume is an `emptyDir`.
        let is_source = |key: &&str| match *key {
            "name" => false,
            "image" => audit.minor >= 35,
            // Before 1.21 it is dropped, and the volume refused if that leaves it no source.
            "ephemeral" => audit.minor >= 21 || volume.len() <= 2,
            _ => true,
        };
        let sources: Vec<_> = volume.entries().map(|(key, _)| key).filter(is_source).collect();
        if let Some(chosen) = audit.at_most_one(volume, &sources) {
            source(audit, chosen);
        }
    }
    audit.unique(kept().map(|volume| volume.get("name")));
}

fn source(audit: &mut Audit, source: Field<'_>) {
    match source.key() {
        "emptyDir" => audit.not_negative_quantity(source.get("sizeLimit")),
        "persistentVolumeClaim" => audit.all_required(source, &["claimName"]),
        "configMap" | "secret" | "downwardAPI" => projections::files(audit, source),
        "projected" => projections::projected(audit, source),
        "ephemeral" if audit.minor < 21 => audit.forbidden(source, "before Kubernetes 1.21"),
        "ephemeral" => ephemeral(audit, source.get("volumeClaimTemplate")),
        "gitRepo" => {
            audit.required(source.get("repository"));
            audit.format(source.get("directory"), Format::InnerPath);
        }
        "csi" if source.get("nodePublishSecretRef").is_present() => {
            audit.required_format(source.at("nodePublishSecretRef.name"), Format::DnsName);
        }
        _ => {}
    }
    drivers::driver(audit, source);
}

fn ephemeral(audit: &mut Audit, template: Field<'_>) {
    if !audit.required(template) {
        return;
    }
    metadata::labels_and_annotations(audit, template.get("metadata"));
    for (key, entry) in template.get("metadata").entries() {
        if !matches!(key, "labels" | "annotations")
            && entry.str() != Some("")
            && (key, entry.int()) != ("generation", Some(0))
        {
            audit.forbidden(entry, "in the template of an ephemeral volume");
        }
    }
    claim::spec(audit, template.get("spec"));
}
