//! Custom resource definitions, apart from their schemas.

use super::names::is_domain;
use super::{Audit, Format, structural, webhook};
use crate::field::Field;
use crate::object::Object;

const APPROVAL: &str = "api-approved.kubernetes.io";
const COLUMN_FORMATS: [&str; 8] =
    ["int32", "int64", "float", "double", "byte", "date", "date-time", "password"];

pub(super) fn definition(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    if !audit.required(spec) {
        return;
    }
    let group = spec.get("group");
    let is_named = audit.passes(|audit| {
        audit.required(group);
        audit.ensure(is_domain(group.text(), 2), group, "be a DNS name with a dot in it");
        names(audit, spec.get("names"));
    });
    let (name, wanted) = (
        object.root.at("metadata.name"),
        format!("{}.{}", spec.at("names.plural").text(), group.text()),
    );
    if is_named {
        audit.ensure(
            name.text() == wanted,
            name,
            format_args!("be the plural and the group: `{wanted}`"),
        );
    }
    if object.version() != "v1" {
        return;
    }
    audit.required_one_of(spec.get("scope"), &["Namespaced", "Cluster"]);
    audit.unset(
        spec.get("preserveUnknownFields"),
        "in `v1`: use `x-kubernetes-preserve-unknown-fields`",
    );
    approval(audit, object.root.at("metadata.annotations").get(APPROVAL), group.text());
    versions(audit, spec.get("versions"));
    conversion(audit, spec.get("conversion"));
}

fn names(audit: &mut Audit, names: Field<'_>) {
    audit.required_format(names.get("plural"), Format::LetterLabel);
    audit.format(names.get("singular"), Format::LetterLabel);
    audit.each_format(names.get("shortNames"), Format::LetterLabel);
    audit.each_format(names.get("categories"), Format::LetterLabel);
    let (kind, list_kind) = (names.get("kind"), names.get("listKind"));
    audit.required(kind);
    for each in [kind, list_kind].into_iter().filter(|each| each.is_set()) {
        audit.ensure(
            Format::LetterLabel.admits(&each.text().to_lowercase()),
            each,
            "be a name in letters and digits",
        );
    }
    audit.ensure(
        !kind.is_set() || kind.text() != list_kind.text(),
        list_kind,
        "differ from `kind`",
    );
}

/// Kubernetes' own groups are reserved for APIs that it has reviewed.
fn approval(audit: &mut Audit, annotation: Field<'_>, group: &str) {
    let is_under = |domain: &str| {
        group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if (is_under("k8s.io") || is_under("kubernetes.io"))
        && audit.required_when(annotation, "for a group of Kubernetes")
    {
        let is_valid =
            annotation.text().starts_with("unapproved") || annotation.text().contains("://");
        audit.ensure(is_valid, annotation, "be a link, or start with `unapproved`");
    }
}

fn versions(audit: &mut Audit, versions: Field<'_>) {
    audit.required(versions);
    let stored = versions.items().filter(|version| version.get("storage").is_true()).count();
    audit.ensure(stored == 1, versions, "have exactly one item with `storage: true`");
    audit.unique(versions.items().map(|version| version.get("name")));
    for version in versions.items() {
        audit.required_format(version.get("name"), Format::LetterLabel);
        let warning = version.get("deprecationWarning");
        if !version.get("deprecated").is_true() {
            audit.forbidden(warning, "without `deprecated: true`");
        }
        audit.at_most_bytes(warning, 256);
        let schema = version.at("schema.openAPIV3Schema");
        if audit.required(schema) {
            structural::root(audit, schema);
        }
        version.get("additionalPrinterColumns").items().for_each(|each| column(audit, each));
        for each in version.get("selectableFields").items() {
            selectable_field(audit, each.get("jsonPath"), schema);
        }
        if version.at("subresources.scale").is_present() {
            scale(audit, version.at("subresources.scale"));
        }
    }
}

fn column(audit: &mut Audit, column: Field<'_>) {
    audit.all_required(column, &["name", "jsonPath"]);
    audit.required_one_of(column.get("type"), &["integer", "number", "string", "boolean", "date"]);
    audit.one_of(column.get("format"), &COLUMN_FORMATS);
    audit.ensure(
        column.get("jsonPath").text().starts_with('.'),
        column.get("jsonPath"),
        "start with a dot",
    );
}

fn selectable_field<'a>(audit: &mut Audit, path: Field<'a>, schema: Field<'a>) {
    // A step in brackets is not followed.
    if audit.minor < 31 || !audit.required(path) || path.text().contains('[') {
        return;
    }
    let steps = path.text().split('.').skip(1);
    let member = steps.fold(schema, |owner, key| {
        owner.get("properties").entry(key).unwrap_or(owner.get("additionalProperties"))
    });
    let is_scalar = matches!(member.get("type").text(), "string" | "boolean" | "integer");
    audit.ensure(is_scalar, path, "lead to a string, a boolean or an integer in the schema");
}

fn scale(audit: &mut Audit, scale: Field<'_>) {
    for (key, start) in [("specReplicasPath", ".spec."), ("statusReplicasPath", ".status.")] {
        audit.required(scale.get(key));
        audit.ensure(
            scale.get(key).text().starts_with(start),
            scale.get(key),
            format_args!("start with `{start}`"),
        );
    }
    let selector = scale.get("labelSelectorPath");
    let is_valid =
        [".spec.", ".status."].iter().any(|start| selector.text_or(".spec.").starts_with(start));
    audit.ensure(is_valid, selector, "start with `.spec.` or `.status.`");
}

fn conversion(audit: &mut Audit, conversion: Field<'_>) {
    if !conversion.is_present() {
        return;
    }
    audit.required_one_of(conversion.get("strategy"), &["None", "Webhook"]);
    let (client, versions) =
        (conversion.at("webhook.clientConfig"), conversion.at("webhook.conversionReviewVersions"));
    if conversion.get("strategy").text() == "Webhook" {
        webhook::client(audit, client);
        webhook::review_versions(audit, versions);
    } else {
        audit.unset(client, "unless `strategy` is `Webhook`");
        audit.unset(versions, "unless `strategy` is `Webhook`");
    }
}
