//! The order in which Helm installs, and prints, kinds of object.

use chartwright_template::internal::RenderingDifferences;

use crate::{HelmVersion, Manifest};

/// What others depend on comes first.
const KINDS: &[&str] = &[
    "PriorityClass",
    "Namespace",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "PodSecurityPolicy",
    "PodDisruptionBudget",
    "ServiceAccount",
    "Secret",
    "SecretList",
    "ConfigMap",
    "StorageClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "CustomResourceDefinition",
    "ClusterRole",
    "ClusterRoleList",
    "ClusterRoleBinding",
    "ClusterRoleBindingList",
    "Role",
    "RoleList",
    "RoleBinding",
    "RoleBindingList",
    "Service",
    "DaemonSet",
    "Pod",
    "ReplicationController",
    "ReplicaSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "StatefulSet",
    "Job",
    "CronJob",
    "IngressClass",
    "Ingress",
    "APIService",
];
const WEBHOOK_KINDS: &[&str] = &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

/// Hooks go last, and unknown kinds by name after the known ones. Equals keep their order.
pub(super) fn sort(manifests: &mut [Manifest], helm: HelmVersion) {
    let webhooks = if helm.orders_webhooks() { WEBHOOK_KINDS } else { &[] };
    manifests.sort_by_cached_key(|manifest| {
        let rank = KINDS.iter().chain(webhooks).position(|&kind| kind == manifest.kind());
        (manifest.hook().is_some(), rank.ok_or_else(|| manifest.kind().to_owned()))
    });
}
