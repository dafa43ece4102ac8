//! Names, labels, annotations, owners and finalizers.

use super::{Audit, FLOW_CONTROL, Format, NETWORKING, RBAC, STORAGE, apply};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

const MOST_ANNOTATION_BYTES: usize = 256 * 1024;
/// The server cuts `generateName` to this length and adds five characters.
const LONGEST_PREFIX: usize = 58;
const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

pub(super) fn object(audit: &mut Audit, object: &Object<'_>, namespaced: bool) {
    let metadata = object.root.get("metadata");
    // A review is answered and never stored.
    let is_review = object.kind.ends_with("Review") && object.group().starts_with("auth");
    if object.kind == "LimitRange" && object.name.is_empty() {
        // The server makes up a name for this kind.
        needs_name(audit, object, metadata.get("name"));
    } else if !is_review {
        name(audit, object, metadata);
    }
    if namespaced {
        audit.format(metadata.get("namespace"), Format::DnsLabel);
    }
    labels_and_annotations(audit, metadata);
    owners(audit, metadata.get("ownerReferences"));
    finalizers(audit, metadata.get("finalizers"), has_strict_finalizers(object));
}

fn name(audit: &mut Audit, object: &Object<'_>, metadata: Field<'_>) {
    let format = match (object.group(), object.kind) {
        ("", "Service") if audit.minor < 36 => Format::LetterLabel,
        ("", "Service" | "Namespace") => Format::DnsLabel,
        ("apps", "StatefulSet") if audit.minor >= 27 => Format::DnsLabel,
        (RBAC | "certificates.k8s.io" | "apiregistration.k8s.io", _)
        | ("policy", "PodDisruptionBudget")
        | (NETWORKING, "IPAddress")
        | ("", "Event") => Format::PathSegment,
        _ => Format::DnsName,
    };
    let (name, prefix) = (metadata.get("name"), metadata.get("generateName"));
    if !prefix.is_set() {
        return audit.required_format(name, format);
    }
    audit.format(name, format);
    let generated =
        format!("{}a", &prefix.text()[..prefix.text().floor_char_boundary(LONGEST_PREFIX)]);
    if !format.admits_prefix(prefix.text()) || !format.admits(&generated) {
        audit.format(prefix, format);
    } else if !name.is_set() {
        needs_name(audit, object, prefix);
    }
}

/// Helm gets, applies and deletes objects by name. Only a hook that Helm 3 creates and does not
/// delete can leave its name to the server.
fn needs_name(audit: &mut Audit, object: &Object<'_>, field: Field<'_>) {
    let annotations = object.root.at("metadata.annotations");
    // Argo CD names its own hooks.
    if annotations.get("argocd.argoproj.io/hook").is_set() {
        return;
    }
    let finding = Finding::at_key(Reason::InstallFails, field, "Helm needs a `name`");
    let finding = finding.help("give the object a name");
    audit.report(if object.hook.is_none() || object.is_deleted_between_runs() {
        finding
    } else {
        Finding { code: Reason::ApplyFails, ..finding.note(apply::NOTE) }
    });
}

/// An object inside a custom resource.
pub(crate) fn embedded(audit: &mut Audit, object: Field<'_>) {
    let (kind, metadata) = (object.get("kind"), object.get("metadata"));
    audit.all_required(object, &["apiVersion", "kind"]);
    audit.ensure(
        Format::LetterLabel.admits(&kind.text().to_lowercase()),
        kind,
        "be the name of a kind",
    );
    audit.format(metadata.get("name"), Format::PathSegment);
    audit.format(metadata.get("namespace"), Format::DnsLabel);
    labels_and_annotations(audit, metadata);
    owners(audit, metadata.get("ownerReferences"));
    finalizers(audit, metadata.get("finalizers"), false);
}

pub(super) fn labels_and_annotations(audit: &mut Audit, metadata: Field<'_>) {
    labels(audit, metadata.get("labels"));
    let annotations = metadata.get("annotations");
    let mut bytes = 0;
    for (key, value) in annotations.entries() {
        // Unlike a label's, the prefix of an annotation may have capitals.
        if !Format::LabelKey.admits(key) && !Format::LabelKey.admits(&key.to_lowercase()) {
            audit.key_format(value, Format::LabelKey);
        }
        bytes += key.len() + value.text().len();
    }
    audit.ensure(bytes <= MOST_ANNOTATION_BYTES, annotations, "hold at most 256 KiB");
}

pub(super) fn labels(audit: &mut Audit, labels: Field<'_>) {
    for (_, label) in labels.entries() {
        audit.key_format(label, Format::LabelKey);
        audit.format(label, Format::LabelValue);
    }
}

fn owners(audit: &mut Audit, owners: Field<'_>) {
    for owner in owners.items() {
        audit.all_required(owner, &["apiVersion", "kind", "name", "uid"]);
        let (api_version, kind) = (owner.get("apiVersion"), owner.get("kind"));
        audit.ensure(
            (api_version.text(), kind.text()) != ("v1", "Event"),
            kind,
            "be a kind that can own objects",
        );
        audit.ensure(
            is_api_version(api_version.text()),
            api_version,
            "be a version, or a group and a version",
        );
    }
    // The server drops an owner that is listed twice.
    let mut controllers = owners.items().filter(|owner| owner.get("controller").is_true());
    if let Some(first) = controllers.next()
        && let Some(second) = controllers.find(|owner| owner.source() != first.source())
    {
        audit.forbidden(second.get("controller"), "on more than one owner");
    }
}

fn is_api_version(text: &str) -> bool {
    text.matches('/').count() <= 1 && !text.ends_with('/')
}

/// The older groups know their own finalizers, and want a domain on any other.
fn has_strict_finalizers(object: &Object<'_>) -> bool {
    let is_old_group = matches!(object.group(), "" | "apps" | "batch" | "autoscaling");
    is_old_group
        || matches!(
            object.group(),
            RBAC | NETWORKING | STORAGE | FLOW_CONTROL | "discovery.k8s.io" | "scheduling.k8s.io"
        )
}

fn finalizers(audit: &mut Audit, finalizers: Field<'_>, strict: bool) {
    for finalizer in finalizers.items() {
        let needs_domain = strict && !STANDARD_FINALIZERS.contains(&finalizer.text());
        audit.strict_format(
            finalizer,
            if needs_domain { Format::PrefixedKey } else { Format::LabelKey },
        );
    }
    let has = |name: &str| finalizers.strings().any(|finalizer| finalizer == name);
    audit.ensure(
        !(has("orphan") && has("foregroundDeletion")),
        finalizers,
        "not have both `orphan` and `foregroundDeletion`",
    );
}

pub(super) fn namespace(audit: &mut Audit, object: &Object<'_>) {
    finalizers(audit, object.root.at("spec.finalizers"), true);
    if audit.minor < 23 {
        return;
    }
    for (key, label) in object.root.at("metadata.labels").entries() {
        match key.strip_prefix("pod-security.kubernetes.io/") {
            Some("enforce" | "audit" | "warn") => {
                audit.required_one_of(label, &["privileged", "baseline", "restricted"])
            }
            Some("enforce-version" | "audit-version" | "warn-version") => {
                let is_version = label
                    .text()
                    .strip_prefix("v1.")
                    .is_some_and(|minor| minor.parse::<u32>().is_ok());
                audit.ensure(
                    is_version || label.text() == "latest",
                    label,
                    "be `latest` or a version such as `v1.34`",
                );
            }
            _ => {}
        }
    }
}
