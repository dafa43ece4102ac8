//! Fields that some versions of Kubernetes decode and then drop, because their feature is off.

use crate::finding::Finding;
use crate::schema::{Form, Type};

/// The keys whose feature is on by default from each version.
const GATED_KEYS: &[(u32, &[&str])] = &[
    (21, &["ipFamilies", "ipFamilyPolicy", "tokenRequests", "ttlSecondsAfterFinished"]),
    (
        22,
        &[
            "allocateLoadBalancerNodePorts",
            "completionMode",
            "endPort",
            "internalTrafficPolicy",
            "loadBalancerClass",
        ],
    ),
    (23, &["ephemeralContainers"]),
    (24, &["dataSourceRef", "hints"]),
    (25, &["timeZone"]),
    (
        27,
        &[
            "nodeExpandSecretRef",
            "ordinals",
            "persistentVolumeClaimRetentionPolicy",
            "schedulingGates",
            "unhealthyPodEvictionPolicy",
        ],
    ),
    (28, &["matchConditions"]),
    (29, &["backoffLimitPerIndex", "maxFailedIndexes", "podReplacementPolicy"]),
    (31, &["recursiveReadOnly", "successPolicy", "trafficDistribution"]),
    (32, &["managedBy"]),
    (33, &["procMount", "resizePolicy", "seLinuxChangePolicy", "supplementalGroupsPolicy"]),
    (34, &["claims", "forNodes", "resourceClaims", "volumeAttributesClassName"]),
];

/// The keys whose feature is off in 1.34. No later server was asked.
const ALPHA_KEYS: [&str; 5] =
    ["fileKeyRef", "hostnameOverride", "podCertificate", "restartPolicyRules", "stopSignal"];

/// Whether Kubernetes 1.`minor` stores an object without this member of a struct.
pub(crate) fn is_switched_off(key: &str, minor: u32) -> bool {
    GATED_KEYS.iter().any(|(since, keys)| minor < *since && keys.contains(&key))
        || minor <= 34 && ALPHA_KEYS.contains(&key)
}

/// Whether Kubernetes 1.`minor` drops the field of a finding before it applies any rule.
pub(super) fn is_dropped(finding: &Finding, root: Type<'_>, minor: u32) -> bool {
    let gated = GATED_KEYS.iter().filter(|(since, _)| minor < *since);
    let mut owner = root;
    for step in finding.field.iter().flat_map(|path| path.split(['.', '['])) {
        owner = match owner.form() {
            Form::Struct if gated.clone().any(|(_, keys)| keys.contains(&step)) => return true,
            Form::Struct => owner.member(step).unwrap_or(Type::Any),
            Form::List(item) => item,
            // The keys of a map are the user's, whatever they look like.
            _ => return false,
        };
    }
    false
}
