//! The API server's rules that no schema states, for objects that decode.
//!
//! They follow Kubernetes 1.34 with its default feature gates, and name the version where an
//! older one differs; `gates` lists the fields that an older one drops.
//! `.ci/checks/api-server` compares them with the real server.

mod addresses;
mod admission_policy;
mod api_service;
mod apply;
mod audit;
mod autoscaler;
mod budget;
mod claim;
mod classes;
mod config;
mod crd;
mod cron;
mod drivers;
mod endpoints;
mod flow_control;
mod gates;
mod ingress;
mod job;
mod metadata;
mod names;
mod network_policy;
mod persistent_volume;
mod pod;
mod quota;
mod rbac;
mod resource_names;
mod selectors;
mod service;
mod structural;
mod webhook;
mod workload;

pub(crate) use apply::refuses_null;
pub(crate) use audit::Audit;
pub(crate) use gates::is_switched_off;
pub(crate) use metadata::embedded;
pub use names::Format;
pub(crate) use resource_names::can_overcommit;

use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;
use crate::schema::{Definition, Type};

const ADMISSION: &str = "admissionregistration.k8s.io";
const FLOW_CONTROL: &str = "flowcontrol.apiserver.k8s.io";
const NETWORKING: &str = "networking.k8s.io";
const RBAC: &str = "rbac.authorization.k8s.io";
const STORAGE: &str = "storage.k8s.io";

/// The rules that `object` breaks on Kubernetes 1.`minor`.
pub(crate) fn faults(object: &Object<'_>, definition: Definition<'_>, minor: u32) -> Vec<Finding> {
    let mut audit = Audit::new(minor);
    metadata::object(&mut audit, object, definition.namespaced);
    let rules = match (object.group(), object.kind) {
        ("", "Pod") => pod::pod,
        ("", "PodTemplate") => workload::pod_template,
        ("", "ReplicationController") => workload::replication_controller,
        ("", "Service") => service::service,
        ("", "Endpoints") => endpoints::endpoints,
        ("", "ConfigMap") => config::config_map,
        ("", "Secret") => config::secret,
        ("", "PersistentVolumeClaim") => claim::claim,
        ("", "PersistentVolume") => persistent_volume::volume,
        ("", "ResourceQuota") => quota::resource_quota,
        ("", "LimitRange") => quota::limit_range,
        ("", "Namespace") => metadata::namespace,
        ("apps", "Deployment") => workload::deployment,
        ("apps", "ReplicaSet") => workload::replica_set,
        ("apps", "StatefulSet") => workload::stateful_set,
        ("apps", "DaemonSet") => workload::daemon_set,
        ("batch", "Job") => job::job,
        ("batch", "CronJob") => job::cron_job,
        ("autoscaling", "HorizontalPodAutoscaler") => autoscaler::autoscaler,
        ("policy", "PodDisruptionBudget") => budget::budget,
        ("discovery.k8s.io", "EndpointSlice") => endpoints::endpoint_slice,
        (NETWORKING | "extensions", "Ingress") => ingress::ingress,
        (NETWORKING, "IngressClass") => ingress::ingress_class,
        (NETWORKING, "NetworkPolicy") => network_policy::network_policy,
        (RBAC, "Role" | "ClusterRole") => rbac::role,
        (RBAC, "RoleBinding" | "ClusterRoleBinding") => rbac::binding,
        (STORAGE, "StorageClass") => classes::storage_class,
        (STORAGE, "VolumeAttributesClass") => classes::volume_attributes_class,
        (STORAGE, "CSIDriver") => classes::csi_driver,
        ("scheduling.k8s.io", "PriorityClass") => classes::priority_class,
        ("node.k8s.io", "RuntimeClass") => classes::runtime_class,
        ("coordination.k8s.io", "Lease") => config::lease,
        (ADMISSION, "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration") => {
            webhook::configuration
        }
        (ADMISSION, "ValidatingAdmissionPolicy") => admission_policy::policy,
        (ADMISSION, "ValidatingAdmissionPolicyBinding") => admission_policy::binding,
        (FLOW_CONTROL, "FlowSchema") => flow_control::flow_schema,
        (FLOW_CONTROL, "PriorityLevelConfiguration") => flow_control::priority_level,
        ("apiregistration.k8s.io", "APIService") => api_service::api_service,
        ("apiextensions.k8s.io", "CustomResourceDefinition") => crd::definition,
        ("", "ServiceAccount") => no_rules,
        _ if matches!(definition.root, Type::Builtin(_)) => unchecked,
        _ => no_rules,
    };
    rules(&mut audit, object);
    apply::repeats(&mut audit, object);
    apply::nulls(&mut audit, object.root, definition.root);
    if matches!(definition.root, Type::Builtin(_)) {
        audit.findings.retain(|finding| !gates::is_dropped(finding, definition.root, minor));
    }
    audit.findings
}

fn no_rules(_: &mut Audit, _: &Object<'_>) {}

fn unchecked(audit: &mut Audit, object: &Object<'_>) {
    let message = format!(
        "{} was checked for its keys, types and metadata, but not for its own rules",
        object.kind
    );
    audit.report(Finding::new(Reason::UncheckedRule, object.root.get("kind"), message));
}
