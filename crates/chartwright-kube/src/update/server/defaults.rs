//! What the server writes into the fields that an object leaves out, by the name of their struct.

use crate::update::data::{Data, Origin, Value};

/// Each member, and its default as it would be written.
fn constants(name: &str) -> &'static [(&'static str, &'static str)] {
    match name {
        "PodSpec" => &[
            ("dnsPolicy", "ClusterFirst"),
            ("restartPolicy", "Always"),
            ("schedulerName", "default-scheduler"),
            ("securityContext", "{}"),
            ("terminationGracePeriodSeconds", "30"),
        ],
        "Container" => &[
            ("terminationMessagePath", "/dev/termination-log"),
            ("terminationMessagePolicy", "File"),
        ],
        "ContainerPort" | "ServicePort" | "EndpointPort" | "NetworkPolicyPort" => {
            &[("protocol", "TCP")]
        }
        "Probe" => &[
            ("timeoutSeconds", "1"),
            ("periodSeconds", "10"),
            ("successThreshold", "1"),
            ("failureThreshold", "3"),
        ],
        "HTTPGetAction" => &[("path", "/"), ("scheme", "HTTP")],
        "ObjectFieldSelector" => &[("apiVersion", "v1")],
        "ResourceFieldSelector" => &[("divisor", "0")],
        "FileKeySelector" => &[("optional", "false")],
        "SecretVolumeSource" | "ConfigMapVolumeSource" => &[("defaultMode", "420")],
        "DownwardAPIVolumeSource" | "ProjectedVolumeSource" => &[("defaultMode", "420")],
        "ServiceAccountTokenProjection" => &[("expirationSeconds", "3600")],
        "AzureDiskVolumeSource" => &[
            ("cachingMode", "ReadWrite"),
            ("fsType", "ext4"),
            ("kind", "Shared"),
            ("readOnly", "false"),
        ],
        "ISCSIVolumeSource" | "ISCSIPersistentVolumeSource" => &[("iscsiInterface", "default")],
        "RBDVolumeSource" | "RBDPersistentVolumeSource" => {
            &[("keyring", "/etc/ceph/keyring"), ("pool", "rbd"), ("user", "admin")]
        }
        "ScaleIOVolumeSource" | "ScaleIOPersistentVolumeSource" => {
            &[("fsType", "xfs"), ("storageMode", "ThinProvisioned")]
        }
        "DeploymentSpec" => &[
            ("replicas", "1"),
            ("strategy", "{}"),
            ("revisionHistoryLimit", "10"),
            ("progressDeadlineSeconds", "600"),
        ],
        "DeploymentStrategy" | "DaemonSetUpdateStrategy" => &[("type", "RollingUpdate")],
        "RollingUpdateDeployment" => &[("maxSurge", "25%"), ("maxUnavailable", "25%")],
        "DaemonSetSpec" => &[("updateStrategy", "{}"), ("revisionHistoryLimit", "10")],
        "RollingUpdateDaemonSet" => &[("maxSurge", "0"), ("maxUnavailable", "1")],
        "StatefulSetSpec" => &[
            ("replicas", "1"),
            ("updateStrategy", "{}"),
            ("podManagementPolicy", "OrderedReady"),
            ("persistentVolumeClaimRetentionPolicy", "{}"),
            ("revisionHistoryLimit", "10"),
        ],
        "RollingUpdateStatefulSetStrategy" => &[("partition", "0")],
        "StatefulSetPersistentVolumeClaimRetentionPolicy" => {
            &[("whenDeleted", "Retain"), ("whenScaled", "Retain")]
        }
        "ReplicaSetSpec" | "ReplicationControllerSpec" => &[("replicas", "1")],
        "PodFailurePolicyOnPodConditionsPattern" => &[("status", "True")],
        "CronJobSpec" => &[
            ("concurrencyPolicy", "Allow"),
            ("suspend", "false"),
            ("successfulJobsHistoryLimit", "3"),
            ("failedJobsHistoryLimit", "1"),
        ],
        "HorizontalPodAutoscalerSpec" => &[("minReplicas", "1")],
        "ServiceSpec" => &[("type", "ClusterIP"), ("sessionAffinity", "None")],
        "ClientIPConfig" => &[("timeoutSeconds", "10800")],
        "IngressClassParametersReference" => &[("scope", "Cluster")],
        "PersistentVolumeClaimSpec" => &[("volumeMode", "Filesystem")],
        "PersistentVolumeSpec" => {
            &[("volumeMode", "Filesystem"), ("persistentVolumeReclaimPolicy", "Retain")]
        }
        "StorageClass" => &[("reclaimPolicy", "Delete"), ("volumeBindingMode", "Immediate")],
        "CSIDriverSpec" => &[
            ("attachRequired", "true"),
            ("fsGroupPolicy", "ReadWriteOnceWithFSType"),
            ("podInfoOnMount", "false"),
            ("requiresRepublish", "false"),
            ("seLinuxMount", "false"),
            ("storageCapacity", "false"),
        ],
        "PriorityClass" => &[("preemptionPolicy", "PreemptLowerPriority")],
        "RoleRef" => &[("apiGroup", RBAC)],
        "ValidatingWebhook" | "MutatingWebhook" => &[
            ("failurePolicy", "Fail"),
            ("matchPolicy", "Equivalent"),
            ("namespaceSelector", "{}"),
            ("objectSelector", "{}"),
            ("timeoutSeconds", "10"),
        ],
        "MatchResources" => {
            &[("matchPolicy", "Equivalent"), ("namespaceSelector", "{}"), ("objectSelector", "{}")]
        }
        "RuleWithOperations" | "NamedRuleWithOperations" => &[("scope", "*")],
        "ValidatingAdmissionPolicySpec" => &[("failurePolicy", "Fail")],
        "ServiceReference" => &[("port", "443")],
        "CustomResourceDefinitionSpec" => &[("conversion", "{}")],
        "CustomResourceConversion" => &[("strategy", "None")],
        "FlowSchemaSpec" => &[("matchingPrecedence", "1000")],
        "LimitedPriorityLevelConfiguration" => {
            &[("nominalConcurrencyShares", "30"), ("lendablePercent", "0")]
        }
        "QueuingConfiguration" => {
            &[("handSize", "8"), ("queues", "64"), ("queueLengthLimit", "50")]
        }
        "ExactDeviceRequest" | "DeviceSubRequest" => &[("allocationMode", "ExactCount")],
        "DeviceToleration" => &[("operator", "Equal")],
        _ => &[],
    }
}

const RBAC: &str = "rbac.authorization.k8s.io";

fn set<'a>(data: &mut Data<'a>, key: &'static str, spelling: &'static str) {
    let value = match spelling {
        "{}" => Value::empty_map(),
        "true" | "false" => Value::Bool(spelling == "true"),
        _ => spelling.parse().map_or(Value::text(spelling), Value::Int),
    };
    data.default(key, value);
}

fn set_list<'a>(data: &mut Data<'a>, key: &'static str, items: &[&'static str]) {
    let items = items.iter().map(|item| data.with(Value::text(*item))).collect();
    data.default(key, Value::List(items));
}

/// Gives `key` the value that is at `path`.
fn copy<'a>(data: &mut Data<'a>, key: &'static str, path: &'static str) {
    if let Some(value) = data.at(path).value() {
        data.default(key, value.clone());
    }
}

/// Fills in the members of one struct. Its inner structs come afterwards.
pub(super) fn fill(name: &str, data: &mut Data<'_>) {
    constants(name).iter().for_each(|(key, spelling)| set(data, key, spelling));
    let kind = data.at("type").text().to_owned();
    match name {
        "Pod" => data.at_mut("spec").map_or((), bare_pod),
        "PodSpec" => service_account(data),
        "Container" => set(data, "imagePullPolicy", pull_policy(data.at("image").text())),
        "ImageVolumeSource" => set(data, "pullPolicy", pull_policy(data.at("reference").text())),
        "Volume" if data.cursor().keys().all(|key| key == "name") => set(data, "emptyDir", "{}"),
        "DeploymentStrategy" | "DaemonSetUpdateStrategy" if kind == "RollingUpdate" => {
            set(data, "rollingUpdate", "{}");
        }
        "StatefulSetUpdateStrategy" if kind.is_empty() => {
            set(data, "type", "RollingUpdate");
            set(data, "rollingUpdate", "{}");
        }
        "StatefulSetSpec" => {
            data.items_mut("volumeClaimTemplates").iter_mut().for_each(claim_template)
        }
        "ReplicationControllerSpec" => copy(data, "selector", "template.metadata.labels"),
        "Job" => data.at_mut("spec").map_or((), job),
        "ServiceSpec" => service(data, &kind),
        "ServicePort" => copy(data, "targetPort", "port"),
        "SessionAffinityConfig" => set(data, "clientIP", "{}"),
        "NetworkPolicySpec" if !data.at("policyTypes").list().is_empty() => {}
        "NetworkPolicySpec" => {
            data.remove("policyTypes");
            let count = if data.at("egress").list().is_empty() { 1 } else { 2 };
            set_list(data, "policyTypes", &["Ingress", "Egress"][..count]);
        }
        "Subject" if matches!(data.at("kind").text(), "User" | "Group") && data.has("name") => {
            set(data, "apiGroup", RBAC);
        }
        "CSIDriverSpec" if data.at("volumeLifecycleModes").list().is_empty() => {
            data.remove("volumeLifecycleModes");
            set_list(data, "volumeLifecycleModes", &["Persistent"]);
        }
        "MutatingWebhook" => set(data, "reinvocationPolicy", "Never"),
        "CustomResourceDefinitionNames" => {
            let kind = data.at("kind").text().to_owned();
            data.default("singular", Value::text(kind.to_lowercase()));
            data.default("listKind", Value::text(kind + "List"));
        }
        "ExactDeviceRequest" | "DeviceSubRequest" if data.at("allocationMode").text() != "All" => {
            set(data, "count", "1");
        }
        _ => {}
    }
}

fn pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    match tag {
        Some("latest") => "Always",
        None if digest.is_empty() && !image.is_empty() => "Always",
        _ => "IfNotPresent",
    }
}

/// The server keeps the name under its old key too.
fn service_account(spec: &mut Data<'_>) {
    copy(spec, "serviceAccountName", "serviceAccount");
    if spec.at("serviceAccount").value() != spec.at("serviceAccountName").value() {
        spec.remove("serviceAccount");
        copy(spec, "serviceAccount", "serviceAccountName");
    }
}

/// These are not set in a template.
fn bare_pod(spec: &mut Data<'_>) {
    set(spec, "enableServiceLinks", "true");
    let is_on_host = spec.at("hostNetwork").is_true();
    for list in ["containers", "initContainers"] {
        for container in spec.items_mut(list) {
            if let Some(Value::Map(limits)) = container.at("resources.limits").value().cloned()
                && let Some(requests) = container.map_at("resources.requests")
            {
                limits.into_iter().for_each(|(name, limit)| requests.default(name, limit.value));
            }
            for port in container.items_mut("ports").iter_mut().filter(|_| is_on_host) {
                copy(port, "hostPort", "containerPort");
            }
        }
    }
}

/// Older servers printed these into every template, and charts copied them.
fn claim_template(template: &mut Data<'_>) {
    template.remove("apiVersion");
    template.remove("kind");
    if template.at("status.phase").text() == "Pending" {
        template.remove("status.phase");
    }
}

/// These are not set in a CronJob's template.
fn job(spec: &mut Data<'_>) {
    if !spec.has("parallelism") {
        set(spec, "completions", "1");
    }
    set(spec, "parallelism", "1");
    set(spec, "backoffLimit", if spec.has("backoffLimitPerIndex") { "2147483647" } else { "6" });
    set(spec, "completionMode", "NonIndexed");
    set(spec, "suspend", "false");
    set(spec, "manualSelector", "false");
    let replaced = if spec.has("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" };
    set(spec, "podReplacementPolicy", replaced);
}

fn service(spec: &mut Data<'_>, kind: &str) {
    if spec.at("sessionAffinity").text() == "None" {
        spec.remove("sessionAffinityConfig");
    } else {
        set(spec, "sessionAffinityConfig", "{}");
    }
    let has_addresses = kind == "ClusterIP" && !spec.at("externalIPs").list().is_empty();
    if matches!(kind, "NodePort" | "LoadBalancer") || has_addresses {
        set(spec, "externalTrafficPolicy", "Cluster");
    }
    if kind == "LoadBalancer" {
        set(spec, "allocateLoadBalancerNodePorts", "true");
    }
    if kind != "ExternalName" {
        set(spec, "internalTrafficPolicy", "Cluster");
    }
    // These say no more than the choice of nearly every cluster.
    let has_both = spec.at("clusterIP").text() == "None" && !spec.has("selector");
    let is_usual = [
        spec.at("ipFamilyPolicy").text() == "SingleStack",
        spec.at("ipFamilies").items().map(|it| it.text()).eq(["IPv4"]),
    ];
    for (key, is_usual) in ["ipFamilyPolicy", "ipFamilies"].into_iter().zip(is_usual) {
        if let Some(choice) = spec.at_mut(key).filter(|_| is_usual && !has_both) {
            choice.origin = Origin::Default;
        }
    }
}
