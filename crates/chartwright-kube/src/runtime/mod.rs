//! What the API server accepts, and the kubelet or the application then refuses.

mod files;
mod images;
mod items;
mod json;
mod strings;
mod units;
mod users;
mod variables;

pub use self::strings::Decoded;
pub use self::variables::{Undefined, unexpanded_variables};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;

/// The faults that show in one object alone.
pub fn faults(object: &Object<'_>) -> Vec<Finding> {
    let mut findings = images::invalid(object);
    findings.extend(users::root_against_non_root(object));
    findings.extend(files::unreadable(object));
    // A CRD is large, and only describes fields.
    if object.kind != "CustomResourceDefinition" {
        for field in object.root.descendants() {
            findings.extend(units::wrong_unit(field).or_else(|| items::joined(field)));
        }
    }
    findings.into_iter().map(|finding| finding.about(object)).collect()
}

/// The spec of the pods, if this is a pod or makes them.
fn pod_spec<'a>(object: &Object<'a>) -> Option<Field<'a>> {
    Some(object.pod_template()?.get("spec"))
}
