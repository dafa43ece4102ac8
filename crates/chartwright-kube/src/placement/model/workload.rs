//! Objects that make pods, and the pods that they make.

use std::borrow::Cow;

use super::admission::Admission;
use super::entries::Entry;
use super::node_rules::NodeRules;
use super::pod_rules::PodRules;
use super::{ClaimSpec, Disk, HostPort, Labels, Resources};
use crate::field::Field;
use crate::object::{LONGEST_STATEFUL_SET_NAME, Object};

const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
const POD_INDEX: &str = "apps.kubernetes.io/pod-index";
const COMPLETION_INDEX: &str = "batch.kubernetes.io/job-completion-index";
/// The labels that differ between the pods of one workload.
pub(super) const IDENTITY_LABELS: [&str; 3] = [POD_NAME, POD_INDEX, COMPLETION_INDEX];

pub(crate) struct Workload<'a> {
    /// Its position in the inventory.
    pub id: usize,
    pub object: &'a Object<'a>,
    pub in_release: bool,
    pub namespace: &'a str,
    /// The spec of its pods.
    pub spec: Field<'a>,
    pub labels: Labels<'a>,
    pub replicas: Replicas,
    /// Where the number of pods is written.
    pub count_field: Field<'a>,
    pub priority: i64,
    /// Whether its pods evict those of lower priority to make room.
    pub preempts: bool,
    pub requests: Resources<'a>,
    pub host_ports: Vec<HostPort<'a>>,
    pub disks: Vec<Disk<'a>>,
    pub node_rules: NodeRules<'a>,
    pub pod_rules: PodRules<'a>,
    pub mounts: Vec<Mount<'a>>,
}

/// How many pods run at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Replicas {
    Count(u64),
    PerNode,
}

/// When a workload's pods run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// A hook that finishes before the rest of the release is created.
    Before,
    Lasting,
    /// A hook or a scheduled job, which runs for a while beside the lasting pods.
    After,
}

/// A claim that a pod mounts.
pub(crate) enum Mount<'a> {
    /// The `claimName` of a claim that is defined elsewhere.
    Shared(Field<'a>),
    /// A claim for each pod, whose name has the pod's between a prefix and a suffix.
    Own { prefix: String, suffix: String, spec: Box<ClaimSpec<'a>> },
}

#[derive(Clone, Copy)]
pub(crate) struct Pod<'a> {
    pub workload: &'a Workload<'a>,
    /// The pod's number. For a DaemonSet, that of its node.
    pub ordinal: u64,
}

impl<'a> Workload<'a> {
    pub(super) fn new(
        id: usize,
        entry: Entry<'a>,
        admission: &Admission<'a>,
    ) -> Option<Workload<'a>> {
        let Entry { object, namespace, in_release } = entry;
        let template = object.pod_template()?;
        let spec = template.get("spec");
        let mut labels = Labels::of(template);
        // Hashes and ids are unique to a workload, as its name is.
        for key in controller_labels(object.kind) {
            if labels.get(key).is_none() {
                labels.0.push((key, object.name));
            }
        }
        let count_field = count_field(object, admission.autoscaler(namespace, object));
        let replicas = replicas(object, count_field);
        let runtime_class = admission.runtime_class(spec);
        let overhead =
            runtime_class.map_or(spec.get("overhead"), |class| class.at("overhead.podFixed"));
        let defaults =
            if in_release { admission.default_requests(namespace) } else { Resources::default() };
        Some(Workload {
            id,
            object,
            in_release,
            namespace,
            spec,
            replicas,
            count_field,
            priority: admission.priority(spec),
            preempts: admission.preempts(spec),
            requests: Resources::requested(spec, &defaults, overhead),
            host_ports: HostPort::all_of(spec),
            disks: Disk::all_of(spec),
            node_rules: NodeRules::new(spec, runtime_class, replicas == Replicas::PerNode),
            pod_rules: PodRules::new(spec, namespace, &labels),
            mounts: mounts(entry, spec),
            labels,
        })
    }

    /// The node that the pods name, so that the scheduler is not asked.
    pub fn node_name(&self) -> Option<&'a str> {
        self.spec.get("nodeName").non_empty()
    }

    /// Whether each pod is made only once the one before it is ready.
    pub fn starts_in_order(&self) -> bool {
        self.object.kind == "StatefulSet"
            && self.object.root.at("spec.podManagementPolicy").text() != "Parallel"
    }

    pub fn first_pod(&'a self) -> Pod<'a> {
        let start = self.object.root.at("spec.ordinals.start").int().unwrap_or(0);
        Pod { workload: self, ordinal: u64::try_from(start).unwrap_or(0) }
    }

    pub fn timing(&self) -> Timing {
        match (self.object.kind, &self.object.hook) {
            ("Job" | "Pod", Some(hook)) if hook.events.contains(&"pre-install") => Timing::Before,
            ("Job" | "Pod", Some(_)) | ("CronJob", _) => Timing::After,
            _ => Timing::Lasting,
        }
    }

    pub fn claim_templates(&self) -> impl Iterator<Item = &ClaimSpec<'a>> {
        self.mounts.iter().filter_map(|mount| match mount {
            Mount::Own { spec, .. } => Some(&**spec),
            Mount::Shared(_) => None,
        })
    }
}

impl<'a> Pod<'a> {
    /// Where the real name has a random end, the ordinal stands in for it.
    pub fn name(self) -> String {
        match self.workload.object {
            Object { kind: "Pod", name, .. } => (*name).to_owned(),
            Object { name, .. } => format!("{name}-{}", self.ordinal),
        }
    }

    pub fn label(self, key: &str) -> Option<Cow<'a, str>> {
        let object = self.workload.object;
        let is_indexed = || job_spec(object).get("completionMode").text() == "Indexed";
        match key {
            POD_NAME if object.kind == "StatefulSet" => Some(self.name().into()),
            POD_INDEX if object.kind == "StatefulSet" => Some(self.ordinal.to_string().into()),
            COMPLETION_INDEX if is_indexed() => Some(self.ordinal.to_string().into()),
            _ => self.workload.labels.get(key).map(Cow::Borrowed),
        }
    }
}

/// The labels that a controller adds to all its pods alike.
fn controller_labels(kind: &str) -> &'static [&'static str] {
    match kind {
        "Deployment" => &["pod-template-hash"],
        "StatefulSet" | "DaemonSet" => &["controller-revision-hash"],
        "Job" | "CronJob" => &[
            "job-name",
            "controller-uid",
            "batch.kubernetes.io/job-name",
            "batch.kubernetes.io/controller-uid",
        ],
        _ => &[],
    }
}

fn job_spec<'a>(object: &Object<'a>) -> Field<'a> {
    object.root.at(if object.kind == "CronJob" { "spec.jobTemplate.spec" } else { "spec" })
}

/// An autoscaler brings the replicas within its bounds at once, unless there are none.
fn count_field<'a>(object: &Object<'a>, autoscaler: Option<Field<'a>>) -> Field<'a> {
    if matches!(object.kind, "Job" | "CronJob") {
        return job_spec(object).get("parallelism");
    }
    let own = object.root.at("spec.replicas");
    let count = own.int().unwrap_or(1);
    match autoscaler.filter(|_| count > 0).map(|it| (it.get("minReplicas"), it.get("maxReplicas")))
    {
        Some((least, _)) if least.int().is_some_and(|least| count < least) => least,
        Some((_, most)) if most.int().is_some_and(|most| count > most) => most,
        _ => own,
    }
}

fn replicas(object: &Object<'_>, count: Field<'_>) -> Replicas {
    let spec = job_spec(object);
    let halts = [spec.get("suspend"), object.root.at("spec.suspend"), spec.get("paused")];
    if object.kind == "DaemonSet" {
        return Replicas::PerNode;
    }
    let is_refused = object.kind == "StatefulSet" && object.name.len() > LONGEST_STATEFUL_SET_NAME;
    if is_refused || halts.iter().any(|halt| halt.is_true()) {
        return Replicas::Count(0);
    }
    let wanted = count.int().unwrap_or(1);
    let count = wanted.min(spec.get("completions").int().unwrap_or(i32::MAX.into()));
    Replicas::Count(u64::try_from(count).unwrap_or(0))
}

fn mounts<'a>(entry: Entry<'a>, spec: Field<'a>) -> Vec<Mount<'a>> {
    let own = |template, prefix, suffix| Mount::Own {
        prefix,
        suffix,
        spec: Box::new(ClaimSpec::new(entry, template)),
    };
    let templates = entry.object.root.at("spec.volumeClaimTemplates").items();
    let name_of = |template: Field<'a>| template.at("metadata.name").text();
    let mut mounts: Vec<_> = templates
        .clone()
        .map(|template| own(template, format!("{}-", name_of(template)), String::new()))
        .collect();
    for volume in spec.get("volumes").items() {
        let name = volume.get("name").text();
        let (claim, template) = (
            volume.at("persistentVolumeClaim.claimName"),
            volume.at("ephemeral.volumeClaimTemplate"),
        );
        // A StatefulSet's claim template replaces the volume of its name.
        if templates.clone().any(|template| name_of(template) == name) {
            continue;
        }
        if claim.is_set() {
            mounts.push(Mount::Shared(claim));
        } else if template.is_present() {
            mounts.push(own(template, String::new(), format!("-{name}")));
        }
    }
    mounts
}
