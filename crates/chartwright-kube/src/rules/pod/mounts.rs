//! A container's volume mounts and devices.

use std::collections::HashSet;

use super::Pod;
use crate::field::Field;
use crate::finding::Finding;
use crate::reason::Reason;
use crate::rules::{Audit, Format};
use crate::spelling::nearest;

/// A suggestion compares against this many volumes at most.
const MOST_CANDIDATES: usize = 100;

pub(super) fn mounts(audit: &mut Audit, pod: &Pod<'_>, container: Field<'_>) {
    let (mounts, devices) = (container.get("volumeMounts"), container.get("volumeDevices"));
    for each in mounts.items() {
        volume_of(audit, pod, each);
        mount(audit, each, container.at("securityContext.privileged").is_true());
    }
    let mount_paths = mounts.items().map(|mount| mount.get("mountPath"));
    audit.unique(mount_paths.chain(devices.items().map(|device| device.get("devicePath"))));
    if !devices.is_empty() {
        block_devices(audit, pod, devices, mounts);
    }
}

fn volume_of<'a>(audit: &mut Audit, pod: &Pod<'a>, user: Field<'_>) -> Option<Field<'a>> {
    let name = user.get("name");
    let volume = pod.volumes.get(name.text()).copied();
    if audit.required(name) && volume.is_none() {
        let finding = Finding::new(
            Reason::UnknownReference,
            name,
            format!("the pod has no volume named {name}"),
        );
        let names =
            pod.spec.get("volumes").items().take(MOST_CANDIDATES).map(|it| it.get("name").text());
        audit.report(match nearest(name.text(), names) {
            Some(meant) => finding.suggest(meant),
            None => finding.help("add it to `volumes`, under the same condition as this mount"),
        });
    }
    volume
}

fn mount(audit: &mut Audit, mount: Field<'_>, is_privileged: bool) {
    audit.required(mount.get("mountPath"));
    audit.format(mount.get("subPath"), Format::InnerPath);
    audit.format(mount.get("subPathExpr"), Format::InnerPath);
    if mount.get("subPath").is_set() {
        audit.unset(mount.get("subPathExpr"), "together with `subPath`");
    }

    let propagation = mount.get("mountPropagation");
    audit.strictly_one_of(propagation, &["None", "HostToContainer", "Bidirectional"]);
    if propagation.text() == "Bidirectional" && !is_privileged {
        audit.invalid(propagation, "be another mode unless the container is privileged");
    }

    let recursive = mount.get("recursiveReadOnly");
    audit.strictly_one_of(recursive, &["Disabled", "IfPossible", "Enabled"]);
    if recursive.text_or("Disabled") != "Disabled" {
        if !mount.get("readOnly").is_true() {
            audit.forbidden(recursive, "without `readOnly: true`");
        } else if propagation.text_or("None") != "None" {
            audit.forbidden(recursive, "together with `mountPropagation`");
        }
    }
}

fn block_devices(audit: &mut Audit, pod: &Pod<'_>, devices: Field<'_>, mounts: Field<'_>) {
    let mounted: HashSet<_> = mounts.items().map(|mount| mount.get("name").text()).collect();
    for device in devices.items() {
        let name = device.get("name");
        if let Some(volume) = volume_of(audit, pod, device) {
            let is_claim = ["persistentVolumeClaim", "ephemeral", "metadata"]
                .map(|key| volume.get(key).is_present());
            audit.ensure(is_claim.contains(&true), name, "name a volume that is a claim");
        }
        audit.ensure(!mounted.contains(name.text()), name, "not be in `volumeMounts` too");
        audit.required_format(device.get("devicePath"), Format::DirectPath);
    }
    audit.unique(devices.items().map(|device| device.get("name")));
}
