//! Aggregated API services.

use super::{Audit, Format};
use crate::object::Object;

pub(super) fn api_service(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    let (group, version) = (spec.get("group"), spec.get("version"));
    let is_named = audit.passes(|audit| {
        if version.text() != "v1" {
            audit.required(group);
        }
        audit.format(group, Format::DnsName);
        audit.required_format(version, Format::LetterLabel);
    });
    let (name, wanted) =
        (object.root.at("metadata.name"), format!("{}.{}", version.text(), group.text()));
    if is_named {
        audit.ensure(
            name.text() == wanted,
            name,
            format_args!("be the version and the group: `{wanted}`"),
        );
    }
    audit.all_required(spec, &["groupPriorityMinimum", "versionPriority"]);
    audit.within(spec.get("groupPriorityMinimum"), 1..=20000);
    audit.within(spec.get("versionPriority"), 1..=1000);

    let [service, authority, insecure] =
        ["service", "caBundle", "insecureSkipTLSVerify"].map(|key| spec.get(key));
    if !service.is_present() {
        audit.unset(authority, "without a `service`");
        return audit.unset(insecure, "without a `service`");
    }
    audit.all_required(service, &["name", "namespace"]);
    audit.port_number(service.get("port"));
    if authority.is_set() {
        audit.unset(insecure, "together with `caBundle`");
    }
}
