//! Updates of custom resources, against the `oldSelf` rules of their CRD.

use super::{Found, Update};
use crate::cel::Verdict;
use crate::custom::{Transition, transitions};
use crate::finding::Finding;
use crate::reason::Reason;
use crate::schema::Type;
use crate::update::compare::Pair;
use crate::update::data::Data;
use crate::update::findings::REFUSED;
use crate::update::{Problem, UpdateFinding};

/// The server evaluates CEL since this version.
const FIRST_WITH_RULES: u32 = 25;

pub(super) fn broken_rules<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let (old, new) = (update.old.object, update.new.object);
    let Type::CustomResource { schema, .. } = update.of else {
        return Vec::new();
    };
    // Between two versions stands a conversion, which may rename anything.
    if update.upgrade.catalog.minor < FIRST_WITH_RULES || old.api_version != new.api_version {
        return Vec::new();
    }
    let found = transitions([old.root, new.root], schema);
    found.into_iter().filter_map(|it| finding(update, it)).collect()
}

fn finding<'a>(update: &Update<'_, 'a>, broken: Transition<'a>) -> Option<UpdateFinding<'a>> {
    let Transition { validation, old, new, verdict } = broken;
    let (rule, name) = (validation.get("rule"), new.name());
    let sides = [old, new].map(Data::read);
    let [old, new] = sides
        .each_ref()
        .map(|it| if it.field.is_present() { it.cursor() } else { it.cursor().emptied() });
    let pair = Pair { old, new };
    let reason = match (verdict, validation.get("message").str()) {
        (Verdict::Fails, Some(message)) => {
            format!("{name} breaks a rule of its CRD: {}", message.trim())
        }
        (Verdict::Fails, None) => format!("{name} breaks its CRD's rule {rule}"),
        (Verdict::Breaks(reason), _) => format!("its CRD's rule {rule} fails on {name}: {reason}"),
        (Verdict::Unknown, _) if pair.differs() => {
            let message = format!("the rule {rule} was not evaluated");
            let finding = Finding::new(Problem::Invalid(Reason::UncheckedRule), new.field, message);
            return Some(UpdateFinding::about(update.new, finding));
        }
        _ => return None,
    };
    let message = format!("{REFUSED}: {reason}");
    let found = UpdateFinding::at_change(update.new, pair, Problem::ImmutableField, message);
    Some(found.help(
        "keep it as it was, or add an object of another name and move what this one holds to it",
    ))
}
