//! Roles and their bindings.

use super::selectors::label_selector;
use super::{Audit, Format, RBAC};
use crate::field::Field;
use crate::object::Object;

pub(super) fn role(audit: &mut Audit, object: &Object<'_>) {
    for rule in object.root.get("rules").items() {
        audit.required(rule.get("verbs"));
        let urls = rule.get("nonResourceURLs");
        if !urls.is_set() {
            audit.required_when(rule.get("apiGroups"), "(`\"\"` is the core group)");
            audit.required(rule.get("resources"));
        } else if object.kind == "Role" {
            audit.forbidden(urls, "outside a ClusterRole");
        } else if ["apiGroups", "resources", "resourceNames"]
            .iter()
            .any(|key| rule.get(key).is_set())
        {
            audit.forbidden(urls, "in a rule about resources");
        }
    }
    let aggregation = object.root.get("aggregationRule");
    if aggregation.is_present() && audit.required(aggregation.get("clusterRoleSelectors")) {
        aggregation
            .get("clusterRoleSelectors")
            .items()
            .for_each(|selector| label_selector(audit, selector));
    }
}

pub(super) fn binding(audit: &mut Audit, object: &Object<'_>) {
    let is_namespaced = object.kind == "RoleBinding";
    let role = object.root.get("roleRef");
    if audit.required(role) {
        audit.one_of(role.get("apiGroup"), &[RBAC]);
        audit.required_one_of(
            role.get("kind"),
            if is_namespaced { &["Role", "ClusterRole"] } else { &["ClusterRole"] },
        );
        audit.required_format(role.get("name"), Format::PathSegment);
    }
    object.root.get("subjects").items().for_each(|each| subject(audit, each, is_namespaced));
}

fn subject(audit: &mut Audit, subject: Field<'_>, is_namespaced: bool) {
    audit.required_one_of(subject.get("kind"), &["ServiceAccount", "User", "Group"]);
    audit.required(subject.get("name"));
    if subject.get("kind").text() != "ServiceAccount" {
        return audit.one_of(subject.get("apiGroup"), &[RBAC]);
    }
    audit.format(subject.get("name"), Format::DnsName);
    audit.unset(subject.get("apiGroup"), "for a ServiceAccount");
    if !is_namespaced {
        audit.required_when(
            subject.get("namespace"),
            "for a ServiceAccount in a ClusterRoleBinding",
        );
    }
}
