//! Resource quotas and limit ranges.

use super::resource_names::{
    can_overcommit, container_resource_name, is_standard_resource, resource_amount,
};
use super::{Audit, Format, selectors};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::phrases::quoted;
use crate::quantity::Quantity;
use crate::reason::Reason;

const SCOPES: [&str; 7] = [
    "Terminating",
    "NotTerminating",
    "BestEffort",
    "NotBestEffort",
    "PriorityClass",
    "CrossNamespacePodAffinity",
    "VolumeAttributesClass",
];
/// In the order in which they must rise.
const BOUNDS: [&str; 4] = ["min", "defaultRequest", "default", "max"];

pub(super) fn resource_quota(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    let hard = spec.get("hard");
    for (_, amount) in hard.entries() {
        resource_name(audit, amount);
        audit.ensure(amount.key() != "storage", amount, "be named `requests.storage`");
        resource_amount(audit, amount);
    }
    let expressions = spec.at("scopeSelector.matchExpressions");
    for expression in expressions.items() {
        let takes_values =
            matches!(expression.get("scopeName").text(), "PriorityClass" | "VolumeAttributesClass");
        let operators = ["Exists", "DoesNotExist", "In", "NotIn"];
        audit.required_one_of(
            expression.get("operator"),
            &operators[..if takes_values { 4 } else { 1 }],
        );
        selectors::operands(audit, expression);
    }
    scopes(audit, hard, &spec.get("scopes").items().collect::<Vec<_>>());
    scopes(audit, hard, &expressions.items().map(|it| it.get("scopeName")).collect::<Vec<_>>());
}

fn scopes(audit: &mut Audit, hard: Field<'_>, scopes: &[Field<'_>]) {
    for &scope in scopes {
        audit.required_one_of(scope, &SCOPES);
        let opposite = scope.text().strip_prefix("Not");
        if scopes.iter().any(|other| Some(other.text()) == opposite) {
            audit.invalid(scope, "not stand beside its opposite");
        }
        let applies_to = |name: &str| match scope.text() {
            "BestEffort" => name == "pods",
            "VolumeAttributesClass" => {
                matches!(name, "persistentvolumeclaims" | "requests.storage")
            }
            _ => matches!(name.rsplit('.').next(), Some("pods" | "cpu" | "memory")),
        };
        if let Some((name, _)) =
            hard.entries().find(|(name, _)| is_standard_resource(name) && !applies_to(name))
        {
            audit.invalid(
                scope,
                format_args!("apply to every resource of the quota, and does not to `{name}`"),
            );
        }
    }
}

fn resource_name(audit: &mut Audit, amount: Field<'_>) {
    audit.key_format(amount, Format::LabelKey);
    if !amount.key().contains('/') && !is_standard_resource(amount.key()) {
        let message = format!("{} is not a resource", quoted(amount.key()));
        let help = "use the like of `requests.cpu`, `pods` or `count/deployments.apps`";
        audit.report(Finding::at_key(Reason::InvalidName, amount, message).help(help));
    }
}

pub(super) fn limit_range(audit: &mut Audit, object: &Object<'_>) {
    let limits = object.root.at("spec.limits");
    limits.items().for_each(|each| limit(audit, each));
    audit.unique(limits.items().map(|limit| limit.get("type")));
}

fn limit(audit: &mut Audit, limit: Field<'_>) {
    let kind = limit.get("type");
    if !Format::PrefixedKey.admits(kind.text()) {
        audit.required_one_of(kind, &["Container", "Pod", "PersistentVolumeClaim"]);
    }
    if kind.text() == "Pod" {
        let defaults = [limit.get("default"), limit.get("defaultRequest")].into_iter();
        defaults
            .filter(|it| !it.is_empty())
            .for_each(|it| audit.forbidden(it, "when `type` is `Pod`"));
    } else if kind.text() == "PersistentVolumeClaim" {
        let has_bound =
            limit.at("min.storage").is_written() || limit.at("max.storage").is_written();
        audit.ensure(has_bound, limit, "have a `min` or a `max` for `storage`");
    }
    for (name, amount) in limit.entries().flat_map(|(_, amounts)| amounts.entries()) {
        match kind.text() {
            "Container" | "Pod" => container_resource_name(audit, amount),
            _ => resource_name(audit, amount),
        }
        bounds(audit, limit, name);
    }
}

fn bounds<'a>(audit: &mut Audit, limit: Field<'a>, resource: &'a str) {
    let amount = |bound: &'a str| {
        let field = limit.get(bound).get(resource);
        field.is_written().then(|| (field, field.quantity().unwrap_or_default()))
    };
    let given: Vec<_> =
        BOUNDS.into_iter().filter_map(|bound| Some((bound, amount(bound)?))).collect();
    for pair in given.windows(2) {
        let ((_, (field, lower)), (next, (_, higher))) = (pair[0], pair[1]);
        audit.ensure(
            lower <= higher,
            field,
            format_args!("not exceed `{next}`, which is {higher}"),
        );
    }
    // A container's default limit is the greatest, unless one is given.
    let default =
        amount("default").or(amount("max").filter(|_| limit.get("type").text() == "Container"));
    if let Some(((field, request), (_, default))) = amount("defaultRequest").zip(default) {
        audit.ensure(
            can_overcommit(resource) || request == default,
            field,
            "equal the default limit for this resource",
        );
    }
    if let Some((field, ratio)) = amount("maxLimitRequestRatio") {
        audit.ensure(ratio >= Quantity::whole(1), field, "be at least 1");
        if let Some(((_, least), (_, most))) = amount("min").zip(amount("max")) {
            let is_reachable =
                ratio.millis() as f64 <= most.millis() as f64 / least.millis() as f64 * 1000.0;
            audit.ensure(
                is_reachable || least == Quantity::ZERO,
                field,
                "not exceed `max` divided by `min`",
            );
        }
    }
}
