//! The annotations of a pod that the API server reads.

use super::containers;
use crate::code::Code;
use crate::field::{Field, quoted};
use crate::finding::Finding;
use crate::rules::{Audit, Format};

const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

pub(super) fn annotations(audit: &mut Audit, template: Field<'_>) {
    for (key, value) in template.at("metadata.annotations").entries() {
        if let Some(container) = key.strip_prefix(APP_ARMOR) {
            app_armor(audit, template.get("spec"), container, value);
        } else if key == POD_SECCOMP || key.starts_with(CONTAINER_SECCOMP) {
            let is_valid = match value.text().strip_prefix("localhost/") {
                Some(path) => Format::InnerPath.admits(path),
                None => matches!(value.text(), "runtime/default" | "docker/default" | "unconfined"),
            };
            audit.ensure(is_valid, value, "be `runtime/default`, `unconfined` or `localhost/PATH`");
        } else if key == DELETION_COST {
            let is_plain =
                value.text().parse::<i32>().is_ok_and(|cost| cost.to_string() == value.text());
            audit.ensure(is_plain, value, "be a whole number of 32 bits");
        }
    }
}

fn app_armor(audit: &mut Audit, spec: Field<'_>, name: &str, profile: Field<'_>) {
    let Some(container) = containers(spec).find(|container| container.get("name").text() == name)
    else {
        let message = format!("the pod has no container named {}", quoted(name));
        return audit.report(Finding::at_key(Code::UnknownReference, profile, message));
    };
    let kind = match profile.text() {
        "" => "",
        "runtime/default" => "RuntimeDefault",
        "unconfined" => "Unconfined",
        text if text.starts_with("localhost/") => "Localhost",
        _ => {
            return audit
                .invalid(profile, "be `runtime/default`, `unconfined` or `localhost/NAME`");
        }
    };
    let field = container.at("securityContext.appArmorProfile.type");
    audit.ensure(
        field.str().is_none_or(|it| it == kind),
        field,
        "agree with the AppArmor annotation",
    );
}
