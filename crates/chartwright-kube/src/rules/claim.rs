//! Persistent volume claims, alone and as templates.

use super::selectors::label_selector;
use super::{Audit, Format};
use crate::field::Field;
use crate::object::Object;

const ACCESS_MODES: [&str; 4] =
    ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"];

pub(super) fn claim(audit: &mut Audit, object: &Object<'_>) {
    spec(audit, object.root.get("spec"));
}

pub(super) fn spec(audit: &mut Audit, spec: Field<'_>) {
    if !audit.required(spec) {
        return;
    }
    fields_shared_with_volumes(audit, spec);
    storage(audit, spec.at("resources.requests.storage"));
    label_selector(audit, spec.get("selector"));

    let (source, reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    let has_reference = reference.is_present() && audit.minor >= 24;
    // A claim of its own drops a source of any other kind, unless it also has a reference.
    let is_known = matches!(
        (source.get("apiGroup").text(), source.get("kind").text()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    let is_template = spec.object_kind() != "PersistentVolumeClaim";
    if is_known || is_template || has_reference {
        data_source(audit, source);
    }
    data_source(audit, reference);
    if source.is_present() && has_reference {
        let agree = ["apiGroup", "kind", "name"]
            .iter()
            .all(|key| source.get(key).str() == reference.get(key).str());
        audit.ensure(agree, source, "equal `dataSourceRef`");
    }
}

/// The fields that a claim and a volume share.
pub(super) fn fields_shared_with_volumes(audit: &mut Audit, spec: Field<'_>) {
    let modes = spec.get("accessModes");
    audit.required(modes);
    audit.each_one_of(modes, &ACCESS_MODES[..if audit.minor >= 27 { 4 } else { 3 }]);
    if modes.strings().any(|mode| mode == "ReadWriteOncePod") {
        let is_alone = modes.strings().all(|mode| mode == "ReadWriteOncePod");
        audit.ensure(is_alone, modes, "have no other mode beside `ReadWriteOncePod`");
    }
    audit.format(spec.get("storageClassName"), Format::DnsName);
    audit.strictly_one_of(spec.get("volumeMode"), &["Filesystem", "Block"]);
    audit.format(spec.get("volumeAttributesClassName"), Format::DnsName);
}

pub(super) fn storage(audit: &mut Audit, size: Field<'_>) {
    audit.positive_quantity(size);
    audit.required(size);
}

fn data_source(audit: &mut Audit, source: Field<'_>) {
    if !source.is_present() {
        return;
    }
    audit.all_required(source, &["kind", "name"]);
    audit.format(source.get("apiGroup"), Format::DnsName);
    if source.get("kind").text() != "PersistentVolumeClaim" {
        audit.required_when(source.get("apiGroup"), "unless `kind` is `PersistentVolumeClaim`");
    }
}
