//! A Kubernetes object in a manifest.

use crate::field::Field;

pub(crate) const DELETE_POLICY: &str = "helm.sh/hook-delete-policy";
pub(crate) const BEFORE_CREATION: &str = "before-hook-creation";
pub(crate) const AFTER_SUCCESS: &str = "hook-succeeded";

/// A pod's revision label holds the set's name, a dash and a hash of 10 characters.
pub(crate) const LONGEST_STATEFUL_SET_NAME: usize = 52;

/// An object, with the fields that identify it.
#[derive(Clone, Debug)]
pub struct Object<'a> {
    /// Such as `apps/v1`.
    pub api_version: &'a str,
    /// Such as `Deployment`.
    pub kind: &'a str,
    /// The name, or else the prefix in `generateName`.
    pub name: &'a str,
    /// The namespace, if the object names one.
    pub namespace: Option<&'a str>,
    /// What its hook annotations say.
    pub hook: Option<Hook<'a>>,
    /// The object as a whole.
    pub root: Field<'a>,
}

/// When Helm creates an object that is not part of the release proper.
#[derive(Clone, Debug)]
pub struct Hook<'a> {
    /// Such as `pre-install`.
    pub events: Vec<&'a str>,
    /// Hooks of one event are created from the lowest weight up.
    pub weight: i64,
}

impl<'a> Object<'a> {
    /// The object whose document is `root`.
    pub fn new(root: Field<'a>) -> Object<'a> {
        let metadata = root.get("metadata");
        let annotations = metadata.get("annotations");
        let hook = annotations.get("helm.sh/hook").str().map(|events| Hook {
            events: events.split(',').map(str::trim).collect(),
            weight: annotations.get("helm.sh/hook-weight").text().parse().unwrap_or(0),
        });
        Object {
            api_version: root.get("apiVersion").text(),
            kind: root.get("kind").text(),
            name: metadata.get("name").text_or(metadata.get("generateName").text()),
            namespace: metadata.get("namespace").non_empty(),
            hook,
            root,
        }
    }

    /// Whether Helm deletes it under that policy, if it is a hook.
    pub(crate) fn has_delete_policy(&self, policy: &str) -> bool {
        let written = self.root.at("metadata.annotations").get(DELETE_POLICY).str();
        written
            .unwrap_or(BEFORE_CREATION)
            .split(',')
            .any(|it| it.trim().eq_ignore_ascii_case(policy))
    }

    /// Whether a hook is gone by the time that it is created again.
    pub(crate) fn is_deleted_between_runs(&self) -> bool {
        self.has_delete_policy(BEFORE_CREATION) || self.has_delete_policy(AFTER_SUCCESS)
    }

    /// `Kind/name`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.kind, self.name)
    }

    /// The API group, which is empty for the core group.
    pub fn group(&self) -> &'a str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    /// The API version without its group.
    pub fn version(&self) -> &'a str {
        self.api_version.split_once('/').map_or(self.api_version, |(_, version)| version)
    }

    /// The map with the `metadata` and `spec` of the pods, if this is a pod or makes them.
    pub fn pod_template(&self) -> Option<Field<'a>> {
        match (self.group(), self.kind) {
            ("", "Pod") => Some(self.root),
            ("", "ReplicationController")
            | ("apps", "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet")
            | ("batch", "Job") => Some(self.root.at("spec.template")),
            ("batch", "CronJob") => Some(self.root.at("spec.jobTemplate.spec.template")),
            _ => None,
        }
    }
}
