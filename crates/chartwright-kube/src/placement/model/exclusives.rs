//! What only one pod on a node can have: host ports, and disks that a pod names itself.

use std::fmt;

use crate::containers::{is_sidecar, protocol};
use crate::field::Field;

/// The volume sources that attach a disk, each with the key that names it.
const DISK_SOURCES: [(&str, &str); 4] = [
    ("awsElasticBlockStore", "volumeID"),
    ("gcePersistentDisk", "pdName"),
    ("iscsi", "iqn"),
    ("rbd", "image"),
];

pub(crate) struct HostPort<'a> {
    /// Where the number is written.
    pub field: Field<'a>,
    number: i64,
    protocol: &'a str,
    address: &'a str,
}

impl<'a> HostPort<'a> {
    const EVERY_ADDRESS: &'static str = "0.0.0.0";

    /// The ports that a pod holds for as long as it runs.
    pub fn all_of(spec: Field<'a>) -> Vec<HostPort<'a>> {
        let sidecars =
            spec.get("initContainers").items().filter(|container| is_sidecar(*container));
        let containers = spec.get("containers").items().chain(sidecars);
        let key = if spec.get("hostNetwork").is_true() { "containerPort" } else { "hostPort" };
        let ports = containers.flat_map(|container| container.get("ports").items());
        let ports = ports.filter_map(|port| {
            Some(HostPort {
                field: port.get(key),
                number: port.get(key).int().filter(|number| *number > 0)?,
                protocol: protocol(port),
                address: port.get("hostIP").text_or(Self::EVERY_ADDRESS),
            })
        });
        ports.collect()
    }

    pub fn clashes_with(&self, other: &HostPort<'_>) -> bool {
        self.number == other.number
            && self.protocol == other.protocol
            && (self.address == other.address
                || [self.address, other.address].contains(&Self::EVERY_ADDRESS))
    }
}

impl fmt::Display for HostPort<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.protocol)
    }
}

pub(crate) struct Disk<'a> {
    pub name: Field<'a>,
    source: &'a str,
    pool: &'a str,
    is_shareable: bool,
}

impl<'a> Disk<'a> {
    pub fn all_of(spec: Field<'a>) -> Vec<Disk<'a>> {
        let disks = spec.get("volumes").items().filter_map(|volume| {
            let (source, key) =
                DISK_SOURCES.into_iter().find(|(source, _)| volume.get(source).is_present())?;
            let settings = volume.get(source);
            Some(Disk {
                name: settings.get(key),
                source,
                pool: settings.get("pool").text_or("rbd"),
                is_shareable: settings.get("readOnly").is_true()
                    && source != "awsElasticBlockStore",
            })
        });
        disks.collect()
    }

    pub fn clashes_with(&self, other: &Disk<'_>) -> bool {
        (self.source, self.pool, self.name.text()) == (other.source, other.pool, other.name.text())
            && !(self.is_shareable && other.is_shareable)
    }
}
