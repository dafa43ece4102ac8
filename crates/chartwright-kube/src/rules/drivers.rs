//! The sources of storage that pods and persistent volumes both have.

use super::{Audit, Format};
use crate::field::Field;

/// Each source, with the keys that it requires.
pub(super) const DRIVERS: [(&str, &[&str]); 21] = [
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

pub(super) fn driver(audit: &mut Audit, source: Field<'_>) {
    let Some((kind, required)) = DRIVERS.iter().find(|(kind, _)| *kind == source.key()) else {
        return;
    };
    audit.all_required(source, required);
    audit.within(source.get("partition"), 0..=255);
    audit.within(source.get("lun"), 0..=255);
    let (path, secret) = (source.get("path"), source.get("secretRef"));
    if secret.is_present() && matches!(*kind, "cinder" | "storageos") {
        let is_own_object = source.object_kind() == "PersistentVolume";
        audit.all_required(secret, if is_own_object { &["name", "namespace"] } else { &["name"] });
    }
    match *kind {
        "hostPath" => {
            audit.format(path, Format::DirectPath);
            audit.one_of(source.get("type"), &HOST_PATH_TYPES);
        }
        "nfs" => audit.ensure(path.text().starts_with('/'), path, "be an absolute path"),
        "csi" => csi_driver_name(audit, source.get("driver")),
        "azureDisk" => azure_disk(audit, source),
        "azureFile" => not_empty(audit, source.get("secretNamespace")),
        "fc" => fibre_channel(audit, source),
        "flexVolume" => {
            source.get("options").entries().for_each(|(_, option)| flex_option(audit, option))
        }
        "flocker" => one_of_two(audit, source.get("datasetName"), source.get("datasetUUID")),
        "glusterfs" => not_empty(audit, source.get("endpointsNamespace")),
        "iscsi" => iscsi(audit, source),
        "quobyte" => {
            let registry = source.get("registry");
            let has_ports = registry.text().split(',').all(|address| address.contains(':'));
            audit.ensure(has_ports, registry, "list `HOST:PORT` pairs, with commas between");
        }
        "storageos" => audit.format(source.get("volumeName"), Format::DnsLabel),
        _ => {}
    }
}

fn not_empty(audit: &mut Audit, optional: Field<'_>) {
    if optional.is_present() {
        audit.required(optional);
    }
}

fn one_of_two(audit: &mut Audit, first: Field<'_>, second: Field<'_>) {
    if first.is_set() {
        audit.unset(second, format_args!("together with {}", first.name()));
    } else {
        audit.required_when(second, &format!("without {}", first.name()));
    }
}

fn csi_driver_name(audit: &mut Audit, name: Field<'_>) {
    let is_valid = name.text().len() <= 63 && Format::DnsName.admits(&name.text().to_lowercase());
    audit.ensure(is_valid, name, "be a DNS name of at most 63 characters");
}

fn azure_disk(audit: &mut Audit, source: Field<'_>) {
    audit.strictly_one_of(source.get("cachingMode"), &["None", "ReadOnly", "ReadWrite"]);
    audit.strictly_one_of(source.get("kind"), &["Shared", "Dedicated", "Managed"]);
    let (uri, is_managed) = (source.get("diskURI"), source.get("kind").text() == "Managed");
    let start = if is_managed { "/subscriptions/" } else { "https://" };
    audit.ensure(
        uri.text().starts_with(start),
        uri,
        format_args!("start with `{start}` for this `kind`"),
    );
}

fn fibre_channel(audit: &mut Audit, source: Field<'_>) {
    let (targets, lun) = (source.get("targetWWNs"), source.get("lun"));
    one_of_two(audit, targets, source.get("wwids"));
    if targets.is_set() && !lun.is_present() {
        audit.missing(lun, "beside `targetWWNs`");
    }
}

fn flex_option(audit: &mut Audit, option: Field<'_>) {
    let domain = format!(".{}", option.key().split('/').next().unwrap_or_default().to_lowercase());
    if domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io") {
        audit.forbidden(option, "here: the domain is reserved");
    }
}

fn iscsi(audit: &mut Audit, source: Field<'_>) {
    let names = [source.get("iqn"), source.get("initiatorName")];
    for name in names.into_iter().filter(|name| name.is_present()) {
        let is_valid = match name.text().split_at_checked(3) {
            Some(("iqn", rest)) => rest.contains(':'),
            Some(("eui", rest)) => rest.len() == 17,
            Some(("naa", rest)) => rest.len() == 33,
            _ => false,
        };
        audit.ensure(is_valid, name, "be an iSCSI name such as `iqn.2001-04.com.example:disk`");
    }
    if source.get("chapAuthDiscovery").is_true() || source.get("chapAuthSession").is_true() {
        audit.required_when(source.get("secretRef"), "for CHAP");
    }
}
