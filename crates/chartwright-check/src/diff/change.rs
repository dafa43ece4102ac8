//! What an upgrade changes, as data. No secret value is in it.

use std::fmt;

use chartwright_kube::phrases::quoted;
use serde::Serialize;
use serde_json::Value;

use crate::diagnostic::Location;

/// What an upgrade does to one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What happens to it.
    pub action: Action,
    /// `Kind/name`. A generated part of the name is `(generated)`.
    pub object: String,
    /// Its namespace, unless that is the release's or the kind has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Whether it is a hook.
    #[serde(rename = "hook", skip_serializing_if = "is_false")]
    pub is_hook: bool,
    /// What becomes of its running pods, if their template changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart: Option<Restart>,
    /// Why it enters or leaves the release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The fields that differ after Kubernetes' defaulting, or the content of a new object.
    pub fields: Vec<FieldChange>,
}

/// What happens to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// It is created.
    Create,
    /// It is changed in place.
    Update,
    /// Another takes its place: it is a hook, or its name is generated.
    Replace,
    /// It is deleted.
    Delete,
    /// It leaves the release, and stays in the cluster.
    Keep,
}

/// What becomes of the running pods of a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Restart {
    /// They are replaced a few at a time.
    Rolling,
    /// All stop before the new ones start.
    AllAtOnce,
    /// They stay as they are until something else replaces them, as under `OnDelete`.
    Deferred,
}

/// A field that is added, changed or removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FieldChange {
    /// Such as `spec.template.spec.containers[name=app].image`.
    pub path: String,
    /// The value before, if there was one. A secret is the string `(hidden)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Value>,
    /// The value after, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Value>,
    /// Whether `old` is not written, and is the default of Kubernetes.
    #[serde(skip_serializing_if = "is_false")]
    pub old_is_default: bool,
    /// The same for `new`.
    #[serde(skip_serializing_if = "is_false")]
    pub new_is_default: bool,
    /// For a text of several lines: those that differ, with some around them. They stand in the
    /// place of `old` and `new`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
    /// Whether it differs only in random text or the time, or is a checksum of such text.
    #[serde(rename = "regenerated", skip_serializing_if = "is_false")]
    pub is_regenerated: bool,
    /// The key of a version label or a checksum. Reports fold those into one line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folded: Option<String>,
    /// Why it changes. A folded field has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
}

impl FieldChange {
    pub(super) fn is_in_pod_template(&self) -> bool {
        self.path.starts_with("spec.template.")
    }
}

/// A line of a text in a field. One that has both numbers is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// Its number in the old text, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<usize>,
    /// Its number in the new text, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<usize>,
    /// The line, without its end.
    pub text: String,
    /// Why it is added or removed. A removed line that another replaces has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
}

/// The value or the line that brings a change about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// What it is.
    pub kind: CauseKind,
    /// The path of the value, such as `image.tag`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Where it is written: on the old side, if the new one lacks it.
    #[serde(flatten)]
    pub location: Option<Location>,
}

/// What a [`Cause`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CauseKind {
    /// A value that the user gives.
    Value,
    /// A value that the user gave, and gives no longer.
    RemovedValue,
    /// A default of the chart.
    Default,
    /// A line of a template, of another file of the chart, or of a manifest or a patch.
    Template,
}

/// A default that the new chart has changed, and that changes this release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChangedDefault {
    /// Its path, such as `image.tag`.
    pub key: String,
    /// The old default. A secret is the string `(hidden)`.
    pub old: Value,
    /// The new default, which is null if there is none.
    pub new: Value,
    /// Where it is written.
    #[serde(flatten)]
    pub location: Option<Location>,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// Such as "`replicas` at prod.yaml:4".
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = quoted(self.key.as_deref().unwrap_or_default());
        let (subject, before_file, before_flag) = match self.kind {
            CauseKind::Value => (key, " at ", " in "),
            CauseKind::RemovedValue => {
                (format!("leaving out {key}"), ", which was at ", ", which was in ")
            }
            CauseKind::Default => (format!("the default of {key}"), " at ", " in "),
            CauseKind::Template => (String::new(), "", ""),
        };
        match &self.location {
            Some(place) if place.is_flag => write!(f, "{subject}{before_flag}{place}"),
            Some(place) => write!(f, "{subject}{before_file}{place}"),
            None => f.write_str(&subject),
        }
    }
}
