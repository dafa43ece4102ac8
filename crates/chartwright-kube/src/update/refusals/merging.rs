//! Explains the refusals that come of how a manifest is merged with the object in the cluster.

use super::Update;
use super::validity::{is_inside, nearest, places};
use crate::field::Field;
use crate::finding::Finding;
use crate::rules::refuses_null;
use crate::schema::Type;
use crate::update::data::{Data, Origin, Value};
use crate::update::findings::{REFUSED, REPEATED_KEYS, kubectl};
use crate::update::plan::Member;
use crate::update::server::PatchError;
use crate::update::{Method, Problem, UpdateFinding};

const DEFAULTS_STAY: &str = "what the server filled in by default stays through an update";

/// A fault that the new manifest has only together with what stays in the cluster.
pub(super) fn left_over_fault<'a>(update: &Update<'_, 'a>, fault: Finding) -> UpdateFinding<'a> {
    let at_fault = nearest(&places(&update.updated), &fault).unwrap_or(&update.updated);
    let message =
        format!("{REFUSED}: once merged with the object in the cluster, {}", fault.message);
    // The cause is the change that is nearest to the fault.
    let mut way =
        std::iter::once(at_fault.field).chain(at_fault.field.ancestors()).map(Field::span);
    let changes = update.pair().differences();
    let cause = way.find_map(|span| {
        changes
            .iter()
            .find(|it| it.pair.new.is_written() && is_inside(it.pair.new.field.span(), span))
    });
    let found = match cause.filter(|_| at_fault.origin != Origin::Written) {
        Some(cause) => {
            UpdateFinding::at_change(update.new, cause.pair, Problem::UpgradeFails, message)
        }
        None => UpdateFinding::about(
            update.new,
            Finding::new(Problem::UpgradeFails, at_fault.field, message),
        ),
    };
    let is_applied = update.options.method == Method::ServerSideApply;
    let (force, client_side) =
        (update.options.force_setting(), update.options.client_side_setting());
    let is_volume = fault.field.is_some_and(|path| path.contains(".volumes["));
    let (note, help) = match (update.new.object.kind, at_fault.field.key()) {
        _ if at_fault.origin == Origin::Written && !is_applied => {
            (REPEATED_KEYS, format!("upgrade with {force}, which replaces the object"))
        }
        ("Service", "clusterIP") => (
            "a headless Service stays headless",
            format!("first run {}", kubectl("delete", update.new, "")),
        ),
        ("StatefulSet", "rollingUpdate") => {
            let flag = if is_applied {
                format!(", and upgrade once with {client_side}")
            } else {
                String::new()
            };
            (DEFAULTS_STAY, format!("write `rollingUpdate: null` beside the type{flag}"))
        }
        (_, key) if is_applied && (is_volume || key == "rollingUpdate") => {
            (DEFAULTS_STAY, format!("upgrade once with {client_side}"))
        }
        _ => (
            DEFAULTS_STAY,
            format!(
                "write out what is to change, or first run {}",
                kubectl("edit", update.new, "")
            ),
        ),
    };
    found.note(note).help(help)
}

/// The places of the nulls in a merged object that its CRD does not allow.
pub(super) fn refused_nulls<'a>(merged: &Data<'a>, of: Type<'a>) -> Vec<Field<'a>> {
    let inner = |key, data: &Data<'a>| {
        let expected = of.child(key).unwrap_or(Type::Any);
        match data.value {
            Value::Null if refuses_null(expected) => vec![data.field],
            _ => refused_nulls(data, expected),
        }
    };
    match (of, &merged.value) {
        (Type::Any | Type::Builtin(_), _) => Vec::new(),
        (_, Value::Map(entries)) => entries.iter().flat_map(|(key, it)| inner(key, it)).collect(),
        (_, Value::List(items)) => items.iter().flat_map(|it| inner("", it)).collect(),
        _ => Vec::new(),
    }
}

/// An apply that takes the last entry from a map leaves a null in its place.
pub(super) fn emptied_maps<'a>(update: &Update<'_, 'a>) -> Vec<UpdateFinding<'a>> {
    let finding = |map: &Field<'a>| {
        let message = format!(
            "{REFUSED}: server-side apply turns the emptied {} into a null, which its CRD does not allow",
            map.name()
        );
        let finding = Finding::new(Problem::UpgradeFails, *map, message);
        UpdateFinding::about(update.new, finding.help("leave the key out when the map is empty"))
    };
    update.nulls.iter().filter(|it| it.is_map()).map(finding).collect()
}

pub(super) fn unpatchable<'a>(
    sent: Member<'a>,
    error: PatchError<'a>,
    force: &str,
) -> UpdateFinding<'a> {
    let (field, reason, help) = match error {
        PatchError::NoKey { list, key } => (
            list,
            format!("an item of {} has no `{key}`, here or in the cluster", list.name()),
            format!("leave the whole list out for one upgrade, or upgrade with {force}"),
        ),
        PatchError::Misordered { item, key } => (
            item.get(key),
            format!("the `{key}` {} is given twice, with other items between", item.get(key)),
            format!("give it once, or upgrade with {force}"),
        ),
    };
    let message = format!("{REFUSED}: the object cannot be patched, because {reason}");
    UpdateFinding::about(sent, Finding::new(Problem::UpgradeFails, field, message).help(help))
}
