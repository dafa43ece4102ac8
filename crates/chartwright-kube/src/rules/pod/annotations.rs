//! The annotations of a pod that the API server reads.

use super::is_pod;
use crate::containers::container_named;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::rules::{Audit, Format};

const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";
const MIRROR: &str = "kubernetes.io/config.mirror";
const TOLERATIONS: &str = "scheduler.alpha.kubernetes.io/tolerations";

pub(super) fn annotations(audit: &mut Audit, template: Field<'_>) {
    let spec = template.get("spec");
    for (key, value) in template.at("metadata.annotations").entries() {
        if let Some(name) = key.strip_prefix(APP_ARMOR) {
            app_armor(audit, spec, name, value);
        } else if let Some(name) = key.strip_prefix(CONTAINER_SECCOMP) {
            seccomp(audit, container_named(spec, name), value);
        } else if key == POD_SECCOMP {
            seccomp(audit, Some(spec), value);
        } else if key == DELETION_COST && audit.minor >= 22 {
            let is_plain = value.text() == "0" || !value.text().starts_with(['+', '0']);
            audit.ensure(
                is_plain && value.text().parse::<i32>().is_ok(),
                value,
                "be a whole number of 32 bits",
            );
        } else if key == MIRROR && !spec.get("nodeName").is_set() {
            let message = format!("`{MIRROR}` is not allowed in a pod without `nodeName`");
            audit.report(Finding::at_key(Reason::ConflictingFields, value, message));
        } else if key == TOLERATIONS && value.is_set() {
            let parsed = serde_json::from_str::<Option<Vec<serde_json::Value>>>(value.text());
            audit.ensure(parsed.is_ok(), value, "be a list in JSON");
        }
    }
}

/// `owner` is the pod's spec or the container that the annotation is about.
fn seccomp(audit: &mut Audit, owner: Option<Field<'_>>, annotation: Field<'_>) {
    let is_valid = match annotation.text().strip_prefix("localhost/") {
        Some(path) => Format::InnerPath.admits(path),
        None => matches!(annotation.text(), "runtime/default" | "docker/default" | "unconfined"),
    };
    audit.ensure(is_valid, annotation, "be `runtime/default`, `unconfined` or `localhost/PATH`");
    if let Some(owner) = owner {
        matches_profile(audit, annotation, owner.at("securityContext.seccompProfile"));
    }
}

fn app_armor(audit: &mut Audit, spec: Field<'_>, name: &str, annotation: Field<'_>) {
    let Some(container) = container_named(spec, name) else {
        let message = format!("the pod has no container named {}", quoted(name));
        return audit.report(Finding::at_key(Reason::UnknownReference, annotation, message));
    };
    let is_valid = matches!(annotation.text(), "" | "runtime/default" | "unconfined")
        || annotation.text().starts_with("localhost/");
    audit.ensure(is_valid, annotation, "be `runtime/default`, `unconfined` or `localhost/NAME`");
    // In a pod of its own, the annotation becomes the container's profile if that has none.
    let [own, shared] = [container, spec].map(|owner| owner.at("securityContext.appArmorProfile"));
    matches_profile(audit, annotation, if own.is_present() || is_pod(spec) { own } else { shared });
}

/// A profile may be given both as a field and as the older annotation, if they say the same.
fn matches_profile(audit: &mut Audit, annotation: Field<'_>, profile: Field<'_>) {
    let text = annotation.text();
    let is_same = match profile.get("type").text() {
        "RuntimeDefault" => matches!(text, "runtime/default" | "docker/default"),
        "Unconfined" => text == "unconfined",
        "Localhost" => text.strip_prefix("localhost/") == profile.get("localhostProfile").str(),
        _ => true,
    };
    audit.ensure(is_same, annotation, format_args!("agree with `{}`", profile.path()));
}
