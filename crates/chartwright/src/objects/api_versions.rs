//! The API versions that Helm reports when it has no cluster to ask.

use std::ops::RangeInclusive;

use chartwright_template::internal::RenderingDifferences;

use crate::HelmVersion;

/// The minor versions of the Kubernetes client that know an API version.
type Clients = RangeInclusive<u64>;

const ALWAYS: Clients = 0..=u64::MAX;
const UNTIL_1_34: Clients = 0..=34;
const UNTIL_1_35: Clients = 0..=35;
const SINCE_1_35: Clients = 35..=u64::MAX;
const SINCE_1_36: Clients = 36..=u64::MAX;

/// In the order in which charts see them.
static API_VERSIONS: &[(&str, Clients)] = &[
    ("v1", ALWAYS),
    ("admissionregistration.k8s.io/v1", ALWAYS),
    ("admissionregistration.k8s.io/v1alpha1", ALWAYS),
    ("admissionregistration.k8s.io/v1beta1", ALWAYS),
    ("internal.apiserver.k8s.io/v1alpha1", ALWAYS),
    ("apps/v1", ALWAYS),
    ("apps/v1beta1", ALWAYS),
    ("apps/v1beta2", ALWAYS),
    ("authentication.k8s.io/v1", ALWAYS),
    ("authentication.k8s.io/v1alpha1", ALWAYS),
    ("authentication.k8s.io/v1beta1", ALWAYS),
    ("authorization.k8s.io/v1", ALWAYS),
    ("authorization.k8s.io/v1beta1", ALWAYS),
    ("autoscaling/v1", ALWAYS),
    ("autoscaling/v2", ALWAYS),
    ("autoscaling/v2beta1", UNTIL_1_35),
    ("autoscaling/v2beta2", UNTIL_1_35),
    ("batch/v1", ALWAYS),
    ("batch/v1beta1", ALWAYS),
    ("certificates.k8s.io/v1", ALWAYS),
    ("certificates.k8s.io/v1beta1", ALWAYS),
    ("certificates.k8s.io/v1alpha1", ALWAYS),
    ("coordination.k8s.io/v1alpha2", ALWAYS),
    ("coordination.k8s.io/v1beta1", ALWAYS),
    ("coordination.k8s.io/v1", ALWAYS),
    ("discovery.k8s.io/v1", ALWAYS),
    ("discovery.k8s.io/v1beta1", ALWAYS),
    ("events.k8s.io/v1", ALWAYS),
    ("events.k8s.io/v1beta1", ALWAYS),
    ("extensions/v1beta1", ALWAYS),
    ("flowcontrol.apiserver.k8s.io/v1", ALWAYS),
    ("flowcontrol.apiserver.k8s.io/v1beta1", ALWAYS),
    ("flowcontrol.apiserver.k8s.io/v1beta2", ALWAYS),
    ("flowcontrol.apiserver.k8s.io/v1beta3", ALWAYS),
    ("networking.k8s.io/v1", ALWAYS),
    ("networking.k8s.io/v1beta1", ALWAYS),
    ("node.k8s.io/v1", ALWAYS),
    ("node.k8s.io/v1alpha1", ALWAYS),
    ("node.k8s.io/v1beta1", ALWAYS),
    ("policy/v1", ALWAYS),
    ("policy/v1beta1", ALWAYS),
    ("rbac.authorization.k8s.io/v1", ALWAYS),
    ("rbac.authorization.k8s.io/v1beta1", ALWAYS),
    ("rbac.authorization.k8s.io/v1alpha1", ALWAYS),
    ("resource.k8s.io/v1", ALWAYS),
    ("resource.k8s.io/v1beta2", ALWAYS),
    ("resource.k8s.io/v1beta1", ALWAYS),
    ("resource.k8s.io/v1alpha3", ALWAYS),
    ("scheduling.k8s.io/v1alpha1", UNTIL_1_35),
    ("scheduling.k8s.io/v1alpha2", SINCE_1_36),
    ("scheduling.k8s.io/v1beta1", ALWAYS),
    ("scheduling.k8s.io/v1", ALWAYS),
    ("storage.k8s.io/v1beta1", ALWAYS),
    ("storage.k8s.io/v1", ALWAYS),
    ("storage.k8s.io/v1alpha1", ALWAYS),
    ("storagemigration.k8s.io/v1alpha1", UNTIL_1_34),
    ("storagemigration.k8s.io/v1beta1", SINCE_1_35),
    ("apiextensions.k8s.io/v1beta1", ALWAYS),
    ("apiextensions.k8s.io/v1", ALWAYS),
];

pub(super) fn built_in(helm: HelmVersion) -> impl Iterator<Item = &'static str> {
    let known =
        API_VERSIONS.iter().filter(move |(_, clients)| clients.contains(&helm.kubernetes_minor()));
    known.map(|(name, _)| *name)
}
