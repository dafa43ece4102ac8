//! The containers in a pod's spec.

use crate::field::Field;

/// The ordinary containers, then the init containers.
pub fn containers(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    spec.get("containers").items().chain(spec.get("initContainers").items())
}

/// Whether an init container keeps running beside the ordinary ones.
pub fn is_sidecar(init_container: Field<'_>) -> bool {
    init_container.get("restartPolicy").text() == "Always"
}

/// The container or init container of this name.
pub fn container_named<'a>(spec: Field<'a>, name: &str) -> Option<Field<'a>> {
    containers(spec).find(|container| container.get("name").text() == name)
}

/// The protocol of a port, whether a container's or a Service's.
pub(crate) fn protocol(port: Field<'_>) -> &str {
    port.get("protocol").text_or("TCP")
}
