//! Changes that an upgrade accepts and does not make.

use std::collections::{HashMap, HashSet};

use super::changes::{is_visible, restart};
use super::compare::{Difference, Pair};
use super::findings::{REPEATED_KEYS, kubectl};
use super::plan::{Role, with_role};
use super::refusals::Update;
use super::{Action, Installer, Method, Problem, Restart, UpdateFinding, Upgrade};
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;

/// Longer lists are not searched for items that share a key.
const LONGEST_SEARCHED: usize = 500;

/// Files of `crds/` that are new or changed.
pub(super) fn crds_folder<'a>(upgrade: &Upgrade<'a>) -> Vec<UpdateFinding<'a>> {
    let steps = upgrade.steps.iter().filter_map(|step| Some((step.new?.root.span(), *step)));
    let steps = HashMap::<_, _>::from_iter(steps);
    let mut found = Vec::new();
    for member in with_role(&upgrade.plan.new, Role::CrdsFolder) {
        let Some(change) =
            steps.get(&member.object.root.span()).and_then(|step| upgrade.change(*step))
        else {
            continue;
        };
        // With `skipCrds`, something else applies them.
        if change.step.action != Action::Skip || upgrade.options.is_argo() {
            continue;
        }
        let is_new = change.step.old.is_none();
        let matters = |path: &str| !path.starts_with("metadata");
        if !is_new && !change.fields.iter().any(|it| matters(&it.path)) {
            continue;
        }
        let (reason, help) = match upgrade.options.installer {
            Installer::Flux => (
                "the HelmRelease's policy for `crds/` does not ask for it",
                "set `upgrade.crds: CreateReplace`",
            ),
            _ => (
                "an upgrade never applies `crds/`",
                "apply it first: `helm show crds CHART | kubectl apply --server-side --force-conflicts -f -`",
            ),
        };
        let verb = if is_new { "created" } else { "updated" };
        let message = format!("this {} will not be {verb}: {reason}", member.object.kind);
        found.push(UpdateFinding::at_name(member, Problem::IgnoredChange, message).help(help));
    }
    found
}

pub(super) fn in_update<'a>(update: &Update<'_, 'a>) -> Vec<UpdateFinding<'a>> {
    let mut found = Vec::from_iter(restart_by_order(update));
    let missed = Pair { old: update.wanted.cursor(), new: update.updated.cursor() }.differences();
    if missed.is_empty() {
        return found;
    }
    let asked = Pair { old: update.live.cursor(), new: update.wanted.cursor() }.differences();
    let dropped = asked.iter().filter(|it| it.pair.old.is_written() && !it.pair.new.is_written());
    let dropped = HashSet::<_>::from_iter(dropped.map(|it| it.path.as_str()));
    let is_patched = update.options.method == Method::ThreeWayPatch;
    for Difference { path, key, pair, is_order } in &missed {
        let field = pair.old.field;
        let name = quoted(path.rsplit_once("].").map_or(path, |(_, rest)| rest));
        let item = std::iter::once(field).chain(field.ancestors()).find(|it| it.is_item());
        let finding = if is_patched
            && !is_order
            && pair.old.is_written()
            && item.is_some_and(is_ambiguous)
        {
            let message = format!("{} will not reach the cluster as it is written", field.name());
            Finding::new(Problem::IgnoredChange, field, message).note(REPEATED_KEYS).help(format!(
                "upgrade with {}, which replaces the object",
                update.options.force_setting()
            ))
        } else if dropped.contains(path.as_str()) && pair.new.is_present() && !pair.old.is_written()
        {
            let help = match *key {
                "clusterIP" if pair.new.text() != "None" => continue,
                "healthCheckNodePort" | "serviceAccount" => continue,
                "clusterIP" => format!("first run {}", kubectl("delete", update.new, "")),
                "serviceAccountName" => "write `serviceAccountName: default`".to_owned(),
                _ => format!("remove it with {}", kubectl("edit", update.new, "")),
            };
            let message =
                format!("{name} is gone from the chart, and will stay in the cluster as it is");
            Finding::new(Problem::IgnoredChange, field, message).help(help)
        } else {
            continue;
        };
        found.push(UpdateFinding::about(update.new, finding));
    }
    found
}

/// Whether a port shares its number with another, or a variable overrides an earlier one.
fn is_ambiguous(item: Field<'_>) -> bool {
    let Some(list) = item.parent().filter(|list| list.len() <= LONGEST_SEARCHED) else {
        return false;
    };
    let key = ["port", "containerPort"].into_iter().find(|key| item.get(key).is_present());
    let shares_key = |other: &Field<'_>| {
        let key = key.unwrap_or("name");
        other.get(key).is_present() && other.get(key).source() == item.get(key).source()
    };
    let twins = Vec::from_iter(list.items().filter(shares_key));
    let is_last = twins.last().is_some_and(|last| last.span() == item.span());
    twins.iter().any(|twin| twin.source().trim() != item.source().trim())
        && (key.is_some() || is_last)
}

fn restart_by_order<'a>(update: &Update<'_, 'a>) -> Option<UpdateFinding<'a>> {
    restart(update.pair(), update.new.object).filter(|it| *it != Restart::Deferred)?;
    let differences = update.at("spec.template").differences();
    if differences.iter().any(|it| !it.is_order || is_visible(it, update.new.object, update.of)) {
        return None;
    }
    let list = differences.first()?.pair;
    let message = format!(
        "the pods will restart, though only the order of {} changes",
        list.new.field.name()
    );
    Some(UpdateFinding::at_change(update.new, list, Problem::RestartByOrder, message))
}
