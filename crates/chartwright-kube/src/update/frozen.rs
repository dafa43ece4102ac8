//! What can be said of an object's later updates from the object alone.

use super::refusals::fixed_paths;
use crate::containers::containers;
use crate::field::Field;
use crate::object::Object;

/// The written fields of an object that no update can change.
pub fn frozen_fields<'a>(object: &Object<'a>) -> Vec<Field<'a>> {
    let (root, spec) = (object.root, object.root.get("spec"));
    let paths = fixed_paths(object.group(), object.kind).iter();
    let mut fields = Vec::from_iter(paths.map(|path| root.at(path)));
    match (object.group(), object.kind) {
        ("", "ConfigMap" | "Secret") if root.get("immutable").is_true() => {
            fields.extend(["data", "stringData", "binaryData"].map(|key| root.get(key)));
        }
        ("", "PersistentVolumeClaim") => fields.push(spec.get("selector")),
        ("", "Pod") => fields.extend(
            containers(spec).flat_map(|it| ["env", "args", "command"].map(|key| it.get(key))),
        ),
        // A Job with a time to live is gone by the next upgrade.
        ("batch", "Job") if !spec.get("ttlSecondsAfterFinished").is_present() => {
            fields.push(spec.at(if spec.get("suspend").is_true() {
                "template.spec.containers"
            } else {
                "template"
            }));
        }
        _ => {}
    }
    fields.retain(|field| field.is_present());
    fields
}

/// Whether an update to what the same templates render next can be refused, by either Helm. It
/// errs towards yes, and costs little.
pub fn may_refuse_itself(object: &Object<'_>) -> bool {
    let root = object.root;
    if object.hook.is_some() {
        let is_deleted = object.is_deleted_between_runs();
        let runs_again =
            object.hook.iter().flat_map(|it| &it.events).any(|it| it.ends_with("-upgrade"));
        return runs_again && (!is_deleted || object.kind == "CustomResourceDefinition");
    }
    let is_blank = |field: Field<'_>| field.is_written() && !field.is_set();
    match object.kind {
        "Job" | "Pod" => true,
        "ConfigMap" | "Secret" => root.get("immutable").is_true(),
        "ClusterRole" => root.get("aggregationRule").is_present() && root.get("rules").is_written(),
        "PersistentVolumeClaim" => {
            let class = root.at("spec.storageClassName");
            is_blank(root.at("spec.volumeName")) || class.is_written() && !class.is_present()
        }
        _ => {
            let pod = object.pod_template().map(|it| it.at("spec.imagePullSecrets"));
            pod.unwrap_or(root.get("secrets")).items().any(|it| !it.get("name").is_set())
        }
    }
}
