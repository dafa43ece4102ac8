//! What other objects add to a workload: defaults, classes and autoscalers.

use std::collections::HashMap;

use super::Resources;
use super::entries::{Entry, of_kind};
use crate::field::Field;
use crate::object::Object;

pub(super) struct Admission<'a> {
    runtime_classes: HashMap<&'a str, Field<'a>>,
    priority_classes: HashMap<&'a str, Field<'a>>,
    default_requests: HashMap<&'a str, Resources<'a>>,
    /// The spec of each autoscaler, by the namespace, kind and name of its target.
    autoscalers: HashMap<(&'a str, &'a str, &'a str), Field<'a>>,
}

impl<'a> Admission<'a> {
    pub fn new(entries: &[Entry<'a>]) -> Admission<'a> {
        let by_name = |group, kind| {
            of_kind(entries, group, kind)
                .map(|entry| (entry.object.name, entry.object.root))
                .collect()
        };
        let mut default_requests: HashMap<_, Resources<'a>> = HashMap::new();
        for range in of_kind(entries, "", "LimitRange") {
            let limits = range.object.root.at("spec.limits").items();
            let defaults = default_requests.entry(range.namespace).or_default();
            for limit in limits.filter(|limit| limit.get("type").text() == "Container") {
                for key in ["defaultRequest", "default", "max", "min"] {
                    *defaults = std::mem::take(defaults).or(&Resources::new(limit.get(key)));
                }
            }
        }
        let autoscalers = of_kind(entries, "autoscaling", "HorizontalPodAutoscaler").map(|entry| {
            let spec = entry.object.root.get("spec");
            let [kind, name] =
                ["kind", "name"].map(|key| spec.get("scaleTargetRef").get(key).text());
            ((entry.namespace, kind, name), spec)
        });
        Admission {
            autoscalers: autoscalers.collect(),
            runtime_classes: by_name("node.k8s.io", "RuntimeClass"),
            priority_classes: by_name("scheduling.k8s.io", "PriorityClass"),
            default_requests,
        }
    }

    pub fn runtime_class(&self, spec: Field<'a>) -> Option<Field<'a>> {
        self.runtime_classes.get(spec.get("runtimeClassName").text()).copied()
    }

    pub fn default_requests(&self, namespace: &str) -> Resources<'a> {
        self.default_requests.get(namespace).cloned().unwrap_or_default()
    }

    pub fn autoscaler(&self, namespace: &'a str, target: &Object<'a>) -> Option<Field<'a>> {
        self.autoscalers.get(&(namespace, target.kind, target.name)).copied()
    }

    /// A pod that exists states its own.
    pub fn priority(&self, spec: Field<'a>) -> i64 {
        let of_class = || match spec.get("priorityClassName").text() {
            "system-node-critical" => Some(2_000_001_000),
            "system-cluster-critical" => Some(2_000_000_000),
            _ => self.priority_class(spec)?.get("value").int(),
        };
        spec.get("priority").int().or_else(of_class).unwrap_or(0)
    }

    /// Whether the pod may evict others of lower priority.
    pub fn preempts(&self, spec: Field<'a>) -> bool {
        let owners = [Some(spec), self.priority_class(spec)];
        owners.iter().flatten().all(|owner| owner.get("preemptionPolicy").text() != "Never")
    }

    fn priority_class(&self, spec: Field<'a>) -> Option<Field<'a>> {
        match spec.get("priorityClassName").text() {
            "" => self
                .priority_classes
                .values()
                .copied()
                .find(|class| class.get("globalDefault").is_true()),
            name => self.priority_classes.get(name).copied(),
        }
    }
}
