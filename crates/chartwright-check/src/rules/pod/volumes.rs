//! A pod's volumes.

use std::collections::HashMap;

use super::projections;
use crate::field::Field;
use crate::rules::{Audit, Format, claim, metadata};

/// The sources that pods and persistent volumes both have, with the keys that each requires.
pub(in crate::rules) const SHARED_SOURCES: [(&str, &[&str]); 21] = [
    ("hostPath", &["path"]),
    ("nfs", &["server", "path"]),
    ("csi", &["driver"]),
    ("awsElasticBlockStore", &["volumeID"]),
    ("azureDisk", &["diskName", "diskURI"]),
    ("azureFile", &["secretName", "shareName"]),
    ("cephfs", &["monitors"]),
    ("cinder", &["volumeID"]),
    ("fc", &[]),
    ("flexVolume", &["driver"]),
    ("flocker", &[]),
    ("gcePersistentDisk", &["pdName"]),
    ("glusterfs", &["endpoints", "path"]),
    ("iscsi", &["targetPortal", "iqn"]),
    ("photonPersistentDisk", &["pdID"]),
    ("portworxVolume", &["volumeID"]),
    ("quobyte", &["registry", "volume"]),
    ("rbd", &["monitors", "image"]),
    ("scaleIO", &["gateway", "system", "volumeName"]),
    ("storageos", &["volumeName"]),
    ("vsphereVolume", &["volumePath"]),
];
const HOST_PATH_TYPES: [&str; 7] = [
    "DirectoryOrCreate",
    "Directory",
    "FileOrCreate",
    "File",
    "Socket",
    "CharDevice",
    "BlockDevice",
];

/// A volume that has the name of one of a StatefulSet's `claims` is replaced, and not looked at.
pub(super) fn volumes(audit: &mut Audit, volumes: Field<'_>, claims: &HashMap<&str, Field<'_>>) {
    let kept = || volumes.items().filter(|volume| !claims.contains_key(volume.get("name").text()));
    for volume in kept() {
        audit.required_format(volume.get("name"), Format::DnsLabel);
        // With no source, a volume is an `emptyDir`.
        let is_source = |key: &&str| *key != "name" && (*key != "image" || audit.minor >= 35);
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
    shared_source(audit, source);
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

pub(in crate::rules) fn shared_source(audit: &mut Audit, source: Field<'_>) {
    let Some((kind, required)) = SHARED_SOURCES.iter().find(|(kind, _)| *kind == source.key())
    else {
        return;
    };
    audit.all_required(source, required);
    audit.within(source.get("partition"), 0..=255);
    audit.within(source.get("lun"), 0..=255);
    let path = source.get("path");
    match *kind {
        "hostPath" => {
            audit.format(path, Format::DirectPath);
            audit.one_of(source.get("type"), &HOST_PATH_TYPES);
        }
        "nfs" => audit.ensure(path.text().starts_with('/'), path, "be an absolute path"),
        "csi" => {
            let driver = source.get("driver");
            let is_valid =
                driver.text().len() <= 63 && Format::DnsName.admits(&driver.text().to_lowercase());
            audit.ensure(is_valid, driver, "be a DNS name of at most 63 characters");
        }
        "iscsi" => {
            for name in [source.get("iqn"), source.get("initiatorName")]
                .into_iter()
                .filter(|name| name.is_present())
            {
                let is_valid =
                    ["iqn.", "eui.", "naa."].iter().any(|start| name.text().starts_with(start));
                audit.ensure(is_valid, name, "start with `iqn.`, `eui.` or `naa.`");
            }
            if source.get("chapAuthDiscovery").is_true() || source.get("chapAuthSession").is_true()
            {
                audit.required_when(source.get("secretRef"), "for CHAP");
            }
        }
        "fc" if source.get("targetWWNs").is_set() => {
            audit.unset(source.get("wwids"), "together with `targetWWNs`");
            audit.ensure(
                source.get("lun").is_present(),
                source,
                "have a `lun` beside `targetWWNs`",
            );
        }
        "fc" => audit.ensure(source.get("wwids").is_set(), source, "have `targetWWNs` or `wwids`"),
        "azureDisk" => {
            audit.exactly_one_of(source.get("cachingMode"), &["None", "ReadOnly", "ReadWrite"]);
            audit.exactly_one_of(source.get("kind"), &["Shared", "Dedicated", "Managed"]);
            let (uri, is_managed) = (source.get("diskURI"), source.get("kind").text() == "Managed");
            let start = if is_managed { "/subscriptions/" } else { "https://" };
            audit.ensure(
                uri.text().starts_with(start),
                uri,
                format_args!("start with `{start}` for this `kind`"),
            );
        }
        _ => {}
    }
}
