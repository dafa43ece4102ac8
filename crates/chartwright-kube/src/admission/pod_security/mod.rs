//! Pod Security Admission: the level that a namespace's labels ask of its pods.

mod baseline;
mod level;
mod restricted;

use std::collections::HashSet;

pub use level::{PodSecurity, UnknownPodSecurity};

use super::amounts::containers;
use super::contents::Contents;
use super::requests::Request;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::update::data::{Cursor, Data};

const PREFIX: &str = "pod-security.kubernetes.io/";
/// The labels of each mode: that of its level, and that of its version.
const ENFORCE: [&str; 2] =
    ["pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/enforce-version"];
const WARN: [&str; 2] =
    ["pod-security.kubernetes.io/warn", "pod-security.kubernetes.io/warn-version"];
/// Older servers ignore the labels.
const FIRST_ENABLED: u32 = 23;
/// From this version a pod in a user namespace may be allowed more. No such server was asked.
const FIRST_RELAXED: u32 = 35;

/// A pod, and what one level finds in it.
struct Review<'d, 'a> {
    pod: &'d Data<'a>,
    /// The version of the standard.
    minor: u32,
    /// Whether root in the pod is not root on the node, and the server knows that.
    is_relaxed: bool,
    /// Each message follows the name of the level.
    findings: Vec<Finding>,
}

pub(super) fn is_labelled(namespace: Field<'_>) -> bool {
    namespace.at("metadata.labels").entries().any(|(key, _)| key.starts_with(PREFIX))
}

pub(super) fn faults<'a>(request: &Request<'a>, contents: &Contents<'_, 'a>) -> Vec<Finding> {
    if !request.is_pod() {
        return Vec::new();
    }
    let reads_labels = contents.catalog.minor >= FIRST_ENABLED;
    let namespace = contents.namespace(request.namespace).filter(|_| reads_labels);
    let (mut findings, mut refused) = (Vec::new(), HashSet::new());
    for mode @ [key, version] in [ENFORCE, WARN] {
        let label = namespace.and_then(|it| it.label(key));
        let version = namespace.and_then(|it| it.label(version)).map_or("latest", Field::text);
        let level = match label {
            Some(label) => PodSecurity::named(label.text()).and_then(|it| it.at(version)).ok(),
            None => contents.admission.pod_security.filter(|_| mode == ENFORCE),
        };
        let Some(level) = level else { continue };
        for mut finding in review(&request.data, level, contents.catalog.minor) {
            if !refused.insert((finding.span, finding.message.clone())) {
                continue;
            }
            let (code, verb) = match mode {
                ENFORCE => (Reason::PodSecurity, "refuses"),
                _ => (Reason::AdmissionWarning, "warns of"),
            };
            let subject = request.subject();
            finding.message =
                format!("Pod Security `{level}` {verb} {subject}: {}", finding.message);
            if let Some(label) = label {
                finding = finding.related(label, "the namespace asks for that level here");
            }
            findings.push(request.refused(finding.with_code(code)));
        }
    }
    findings
}

fn review(pod: &Data<'_>, level: PodSecurity, server: u32) -> Vec<Finding> {
    let minor = level.minor.map_or(server, |minor| minor.min(server));
    let has_own_users = pod.at("spec.hostUsers").field.bool() == Some(false);
    let is_relaxed = has_own_users && server >= FIRST_RELAXED;
    let mut review = Review { pod, minor, is_relaxed, findings: Vec::new() };
    if level.strictness >= PodSecurity::RESTRICTED.strictness {
        review.restricted();
    }
    if level.strictness >= PodSecurity::BASELINE.strictness {
        review.baseline();
    }
    // Both levels forbid some values.
    let mut seen = HashSet::new();
    review.findings.retain(|it| seen.insert((it.span, it.field.clone())));
    review.findings.sort_by_key(|it| it.span);
    review.findings
}

impl<'d, 'a> Review<'d, 'a> {
    fn containers(&self) -> impl Iterator<Item = Cursor<'d, 'a>> + use<'d, 'a> {
        containers(self.pod)
    }

    /// The `securityContext` of the pod and of each container.
    fn contexts(&self) -> impl Iterator<Item = Cursor<'d, 'a>> + use<'d, 'a> {
        let owners = std::iter::once(self.pod.at("spec")).chain(self.containers());
        owners.map(|owner| owner.get("securityContext"))
    }

    fn forbid(&mut self, place: Cursor<'_, 'a>, what: &str, help: &str) {
        let finding =
            Finding::new(Reason::PodSecurity, place.field, format!("{what} is not allowed"));
        self.findings.push(finding.help(help));
    }

    /// Forbids a key with its value.
    fn forbid_value(&mut self, place: Cursor<'_, 'a>, help: &str) {
        let value = place.spelling().unwrap_or_default();
        self.forbid(place, &quoted(&format!("{}: {value}", place.field.key())), help);
    }
}
