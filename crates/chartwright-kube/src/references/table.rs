//! Which field names what.
//!
//! In a path, `*` stands for each item of a list. The keys beside a name refine it in the same way
//! everywhere: `kind`, `namespace`, `optional`, and `key` or `items`.

use crate::containers::containers;
use crate::field::Field;
use crate::object::Object;

pub(crate) const CLAIM: &str = "PersistentVolumeClaim";

/// What the referring object wants of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It cannot work without it.
    Needs,
    /// It works without it, or a controller commonly makes it.
    MayUse,
    /// It sends requests to this Service, at the port under the first of these keys that is set.
    Calls(&'static [&'static str]),
    /// It scales this workload.
    Scales,
    /// Its pods get their DNS names from this Service.
    NamesPods,
}

use Purpose::{Calls, MayUse, NamesPods, Needs, Scales};

/// The path of a name, the kind that it names by default, and why.
type Row = (&'static str, &'static str, Purpose);

const IN_POD: &[Row] = &[
    ("serviceAccountName", "ServiceAccount", Needs),
    ("serviceAccount", "ServiceAccount", MayUse),
    ("priorityClassName", "PriorityClass", Needs),
    ("runtimeClassName", "RuntimeClass", Needs),
    ("imagePullSecrets.*.name", "Secret", MayUse),
    ("volumes.*.configMap.name", "ConfigMap", Needs),
    ("volumes.*.secret.secretName", "Secret", Needs),
    ("volumes.*.persistentVolumeClaim.claimName", CLAIM, Needs),
    ("volumes.*.csi.nodePublishSecretRef.name", "Secret", Needs),
    ("volumes.*.projected.sources.*.configMap.name", "ConfigMap", Needs),
    ("volumes.*.projected.sources.*.secret.name", "Secret", Needs),
];
const IN_CONTAINER: &[Row] = &[
    ("env.*.valueFrom.configMapKeyRef.name", "ConfigMap", Needs),
    ("env.*.valueFrom.secretKeyRef.name", "Secret", Needs),
    ("envFrom.*.configMapRef.name", "ConfigMap", Needs),
    ("envFrom.*.secretRef.name", "Secret", Needs),
];
const AT_PORT: Purpose = Calls(&["port"]);
const AT_BACKEND_PORT: Purpose = Calls(&["port.name", "port.number"]);

fn rows(object: &Object<'_>) -> &'static [Row] {
    match (object.group(), object.kind) {
        ("", CLAIM) => &[
            ("spec.storageClassName", "StorageClass", Needs),
            ("spec.volumeName", "PersistentVolume", Needs),
        ],
        ("", "ServiceAccount") => &[("imagePullSecrets.*.name", "Secret", MayUse)],
        ("apps", "StatefulSet") => &[("spec.serviceName", "Service", NamesPods)],
        ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding") => {
            &[("roleRef.name", "Role", Needs), ("subjects.*.name", "ServiceAccount", Needs)]
        }
        ("autoscaling", "HorizontalPodAutoscaler") => {
            &[("spec.scaleTargetRef.name", "Deployment", Scales)]
        }
        ("keda.sh", "ScaledObject") => &[
            ("spec.scaleTargetRef.name", "Deployment", Scales),
            ("spec.triggers.*.authenticationRef.name", "TriggerAuthentication", Needs),
        ],
        ("autoscaling.k8s.io", "VerticalPodAutoscaler") => {
            &[("spec.targetRef.name", "Deployment", Scales)]
        }
        ("networking.k8s.io" | "extensions", "Ingress") => &[
            ("spec.defaultBackend.service.name", "Service", AT_BACKEND_PORT),
            ("spec.rules.*.http.paths.*.backend.service.name", "Service", AT_BACKEND_PORT),
            ("spec.backend.serviceName", "Service", Calls(&["servicePort"])),
            ("spec.rules.*.http.paths.*.backend.serviceName", "Service", Calls(&["servicePort"])),
            ("spec.tls.*.secretName", "Secret", MayUse),
        ],
        ("gateway.networking.k8s.io", "Gateway") => {
            &[("spec.listeners.*.tls.certificateRefs.*.name", "Secret", MayUse)]
        }
        ("gateway.networking.k8s.io", _) => &[
            ("spec.rules.*.backendRefs.*.name", "Service", AT_PORT),
            ("spec.parentRefs.*.name", "Gateway", MayUse),
            ("spec.targetRefs.*.name", "Service", Needs),
        ],
        ("admissionregistration.k8s.io", _) => {
            &[("webhooks.*.clientConfig.service.name", "Service", AT_PORT)]
        }
        ("apiregistration.k8s.io", "APIService") => &[("spec.service.name", "Service", AT_PORT)],
        ("apiextensions.k8s.io", _) => {
            &[("spec.conversion.webhook.clientConfig.service.name", "Service", AT_PORT)]
        }
        ("route.openshift.io", "Route") => &[("spec.to.name", "Service", Needs)],
        ("traefik.io" | "traefik.containo.us", _) => &[
            ("spec.routes.*.services.*.name", "Service", AT_PORT),
            ("spec.routes.*.middlewares.*.name", "Middleware", MayUse),
            ("spec.tls.secretName", "Secret", MayUse),
        ],
        ("keda.sh", "TriggerAuthentication") => &[("spec.secretTargetRef.*.name", "Secret", Needs)],
        ("cert-manager.io", "Certificate") => &[("spec.issuerRef.name", "Issuer", Needs)],
        ("cert-manager.io", "Issuer") => &[("spec.ca.secretName", "Secret", Needs)],
        ("monitoring.coreos.com", "ServiceMonitor") => &[
            ("spec.endpoints.*.basicAuth.username.name", "Secret", Needs),
            ("spec.endpoints.*.basicAuth.password.name", "Secret", Needs),
            ("spec.endpoints.*.bearerTokenSecret.name", "Secret", Needs),
            ("spec.endpoints.*.authorization.credentials.name", "Secret", Needs),
            ("spec.endpoints.*.tlsConfig.ca.secret.name", "Secret", Needs),
        ],
        ("monitoring.coreos.com", "Prometheus" | "Alertmanager" | "ThanosRuler") => {
            &[("spec.serviceAccountName", "ServiceAccount", Needs)]
        }
        _ => &[],
    }
}

/// A field that names another object.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub from: &'a Object<'a>,
    pub name: Field<'a>,
    pub kind: &'a str,
    pub purpose: Purpose,
}

impl<'a> Reference<'a> {
    /// The field at `path` in the map that has the name.
    pub fn beside(&self, path: &'a str) -> Field<'a> {
        self.name.parent().unwrap_or(self.name).at(path)
    }

    pub fn is_optional(&self) -> bool {
        self.purpose == MayUse || self.beside("optional").is_true()
    }

    /// The kubelet sets up only the volumes that a container uses.
    pub fn is_in_unused_volume(&self) -> bool {
        let is_volume = |it: &Field<'_>| it.parent().is_some_and(|it| it.key() == "volumes");
        let Some(volume) = self.name.ancestors().find(is_volume) else { return false };
        let containers = volume.ancestors().nth(1).into_iter().flat_map(containers);
        let mut uses = containers
            .flat_map(|it| it.get("volumeMounts").items().chain(it.get("volumeDevices").items()));
        // The scheduler waits for a claim all the same.
        self.kind != CLAIM && !uses.any(|it| it.get("name").text() == volume.get("name").text())
    }

    /// The field that says in which namespace the other object is. It may be absent.
    pub fn namespace(&self) -> Field<'a> {
        let own = self.beside("namespace");
        if own.is_set() { own } else { self.from.root.at("metadata.namespace") }
    }
}

/// Every name that an object has for another.
pub(crate) fn references<'a>(from: &'a Object<'a>) -> Vec<Reference<'a>> {
    let mut owners = vec![(from.root, rows(from))];
    if let Some(spec) = pod_template(from).map(|it| it.get("spec")) {
        owners.push((spec, IN_POD));
        owners.extend(containers(spec).map(|container| (container, IN_CONTAINER)));
    }
    let mut all = Vec::new();
    for (owner, rows) in owners {
        for &(path, kind, purpose) in rows {
            for name in fields_at(owner, path).into_iter().filter(|it| it.non_empty().is_some()) {
                let reference = Reference { from, name, kind, purpose };
                all.push(Reference { kind: reference.beside("kind").text_or(kind), ..reference });
            }
        }
    }
    all
}

/// What a selector is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selects {
    /// The pods that its object is about.
    Pods,
    /// The Services that its object is about.
    Services,
    /// Pods that its own pods talk to, which are often another release's.
    Peers,
    /// Pods that its own pods keep away from, which usually are their own replicas.
    Neighbours,
}

/// Every label selector of an object, apart from a workload's own.
pub(super) fn selectors<'a>(object: &Object<'a>) -> Vec<(Field<'a>, Selects)> {
    use Selects::{Neighbours, Peers, Pods, Services};
    let (owner, rows): (_, &[_]) = match (object.group(), object.kind) {
        ("", "Service") if object.root.at("spec.type").text() == "ExternalName" => return vec![],
        ("", "Service")
        | ("policy", "PodDisruptionBudget")
        | ("monitoring.coreos.com", "PodMonitor") => (object.root, &[("spec.selector", Pods)]),
        ("monitoring.coreos.com", "ServiceMonitor") => {
            (object.root, &[("spec.selector", Services)])
        }
        ("networking.k8s.io", "NetworkPolicy") => (
            object.root,
            &[
                ("spec.podSelector", Pods),
                ("spec.ingress.*.from.*.podSelector", Peers),
                ("spec.egress.*.to.*.podSelector", Peers),
            ],
        ),
        _ => (
            pod_template(object).unwrap_or(object.root).get("spec"),
            &[
                ("topologySpreadConstraints.*.labelSelector", Neighbours),
                (REQUIRED_APART, Neighbours),
                (PREFERRED_APART, Neighbours),
            ],
        ),
    };
    let found = rows.iter().flat_map(|&(path, selects)| {
        fields_at(owner, path).into_iter().map(move |selector| (selector, selects))
    });
    found.collect()
}

const REQUIRED_APART: &str =
    "affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.*.labelSelector";
const PREFERRED_APART: &str = "affinity.podAntiAffinity.\
    preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm.labelSelector";

/// Also that of a custom workload, such as a Rollout.
pub(super) fn pod_template<'a>(object: &Object<'a>) -> Option<Field<'a>> {
    let custom = || Some(object.root.at("spec.template"));
    object.pod_template().or_else(|| custom().filter(|it| it.at("spec.containers").is_list()))
}

pub(crate) fn is_cluster_wide(kind: &str) -> bool {
    kind.starts_with("Cluster") || kind.ends_with("Class") || kind == "PersistentVolume"
}

/// The fields at a path that are present.
pub(super) fn fields_at<'a>(owner: Field<'a>, path: &str) -> Vec<Field<'a>> {
    fn collect<'a>(field: Field<'a>, path: &str, found: &mut Vec<Field<'a>>) {
        match path.split_once('.').unwrap_or((path, "")) {
            ("", _) => found.extend(field.is_present().then_some(field)),
            ("*", rest) => field.items().for_each(|item| collect(item, rest, found)),
            (key, rest) => field.entry(key).into_iter().for_each(|it| collect(it, rest, found)),
        }
    }
    let mut found = Vec::new();
    collect(owner, path, &mut found);
    found
}
