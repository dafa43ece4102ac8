//! The kubelet starts no container that must not be root and has user 0.

use crate::containers::containers;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

pub(super) fn root_against_non_root(object: &Object<'_>) -> Vec<Finding> {
    let Some(spec) = super::pod_spec(object) else { return Vec::new() };
    containers(spec).filter_map(|container| conflict(container, spec)).collect()
}

fn conflict<'a>(container: Field<'a>, spec: Field<'a>) -> Option<Finding> {
    let own = container.get("securityContext");
    // A container's setting takes the place of the pod's.
    let [user, non_root] = ["runAsUser", "runAsNonRoot"].map(|key| match own.get(key) {
        setting if setting.is_present() => setting,
        _ => spec.get("securityContext").get(key),
    });
    (user.int() == Some(0) && non_root.is_true()).then(|| {
        let name = container.get("name");
        let message = format!("container {name} runs as user 0, and must not be root");
        Finding::new(Reason::RootUser, user, message)
            .related(non_root, "root is forbidden here")
            .note("the pod is created, and waits with `CreateContainerConfigError`")
            .help("set `runAsNonRoot: false` on this container, or choose another user")
    })
}
