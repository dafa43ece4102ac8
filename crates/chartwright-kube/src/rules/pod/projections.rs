//! Volumes whose files come from the API: config maps, secrets, the pod's fields and tokens.

use super::env::{field_reference, resource_reference};
use crate::field::Field;
use crate::rules::{Audit, Format};

const FILE_FIELDS: [&str; 5] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.labels",
    "metadata.annotations",
];
const SOURCES: [&str; 4] = ["secret", "configMap", "downwardAPI", "serviceAccountToken"];

/// A `configMap`, `secret` or `downwardAPI`, as a volume or in a projection.
pub(super) fn files(audit: &mut Audit, source: Field<'_>) {
    let is_projected = source.ancestors().nth(1).is_some_and(|list| list.key() == "sources");
    match source.key() {
        "secret" if !is_projected => audit.all_required(source, &["secretName"]),
        "secret" | "configMap" => audit.all_required(source, &["name"]),
        _ => {}
    }
    mode(audit, source.get("defaultMode"));
    for item in source.get("items").items() {
        file_path(audit, item.get("path"));
        mode(audit, item.get("mode"));
        if source.key() == "downwardAPI" {
            exposed_field(audit, item);
        } else {
            audit.required(item.get("key"));
        }
    }
}

pub(super) fn projected(audit: &mut Audit, volume: Field<'_>) {
    mode(audit, volume.get("defaultMode"));
    let mut paths = Vec::new();
    for projection in volume.get("sources").items() {
        match audit.at_most_one(projection, &SOURCES) {
            Some(token) if token.key() == "serviceAccountToken" => {
                if audit.required(token.get("path")) && audit.minor >= 31 {
                    file_path(audit, token.get("path"));
                }
                audit.within(token.get("expirationSeconds"), 600..=1 << 32);
            }
            Some(source) => {
                files(audit, source);
                paths.extend(source.get("items").items().map(|item| item.get("path")));
            }
            None => {}
        }
    }
    audit.unique(paths.into_iter());
}

fn exposed_field(audit: &mut Audit, item: Field<'_>) {
    match audit.exactly_one(item, &["fieldRef", "resourceFieldRef"]) {
        Some(reference) if reference.key() == "fieldRef" => {
            field_reference(audit, reference, &FILE_FIELDS)
        }
        Some(reference) => {
            audit.required(reference.get("containerName"));
            resource_reference(audit, reference);
        }
        None => {}
    }
}

fn file_path(audit: &mut Audit, path: Field<'_>) {
    audit.required_format(path, Format::InnerPath);
    audit.ensure(!path.text().starts_with(".."), path, "not start with `..`");
}

fn mode(audit: &mut Audit, mode: Field<'_>) {
    let is_valid = mode.int().is_none_or(|bits| (0..=0o777).contains(&bits));
    audit.ensure(
        is_valid,
        mode,
        "be from 0 to 0777 in octal, which needs its leading 0, or to 511 in decimal",
    );
}
