//! The rules of a CRD that compare a value with the one before an update, `oldSelf`.

use std::collections::HashMap;

use chartwright_template::regex::Budget;

use super::budget;
use super::instance::Instance;
use crate::cel::{self, Verdict};
use crate::field::Field;
use crate::schema::is_ignored_status;

/// A rule that an update does not pass, or that could not be evaluated.
pub(crate) struct Transition<'a> {
    /// The item of `x-kubernetes-validations`.
    pub validation: Field<'a>,
    /// The value in the old object, if it is written there.
    pub old: Field<'a>,
    /// The same in the new one.
    pub new: Field<'a>,
    pub verdict: Verdict,
}

/// One side's value, and its place in the object: a default has its own place in the CRD.
#[derive(Clone, Copy)]
struct Placed<'a> {
    instance: Instance<'a>,
    place: Field<'a>,
}

impl<'a> Placed<'a> {
    fn member(self, key: &'a str) -> Option<Placed<'a>> {
        Some(Placed { instance: self.instance.member(key)?, place: self.place.get(key) })
    }

    /// Each item, with what identifies it in a list of the type `map`.
    fn keyed_items(self) -> impl Iterator<Item = (Vec<Option<String>>, Placed<'a>)> {
        let keys = self.instance.schema.get("x-kubernetes-list-map-keys");
        self.instance.items().filter(move |_| !keys.is_empty()).map(move |instance| {
            let key = keys.strings().map(|key| instance.member(key).map(Instance::identity));
            let place = if self.place.is_present() { instance.value } else { self.place };
            (key.collect(), Placed { instance, place })
        })
    }
}

/// `old` and `new` are whole objects of the `schema`.
pub(crate) fn transitions<'a>(
    [old, new]: [Field<'a>; 2],
    schema: Field<'a>,
) -> Vec<Transition<'a>> {
    let mut found = Vec::new();
    let [old, new] =
        [old, new].map(|value| Placed { instance: Instance { value, schema }, place: value });
    let size = [new.place, schema].map(|it| it.span().end - it.span().start).iter().sum();
    walk(old, new, &budget(size), &mut found);
    found
}

/// A rule applies only where both objects have a value.
fn walk<'a>(old: Placed<'a>, new: Placed<'a>, budget: &Budget, found: &mut Vec<Transition<'a>>) {
    let schema = new.instance.schema;
    let are_present = old.instance.value.is_present() && new.instance.value.is_present();
    if !schema.is_map() || !are_present || is_ignored_status(schema) {
        return;
    }
    for validation in schema.get("x-kubernetes-validations").items() {
        let verdict = evaluate(validation, old.instance, new.instance, budget);
        if !matches!(verdict, Verdict::Holds) {
            found.push(Transition { validation, old: old.place, new: new.place, verdict });
        }
    }
    for (key, _) in new.instance.members() {
        if let Some((old, new)) = old.member(key).zip(new.member(key)) {
            walk(old, new, budget, found);
        }
    }
    let earlier = HashMap::<_, _>::from_iter(old.keyed_items());
    for (key, new) in new.keyed_items() {
        if let Some(old) = earlier.get(&key) {
            walk(*old, new, budget, found);
        }
    }
}

fn evaluate(
    validation: Field<'_>,
    old: Instance<'_>,
    new: Instance<'_>,
    budget: &Budget,
) -> Verdict {
    let rule = validation.get("rule").text();
    if !rule.contains("oldSelf") {
        return Verdict::Holds;
    }
    let is_optional = validation.get("optionalOldSelf").is_true();
    // The commonest rule is answered with the schema at hand, which tells a set from a list.
    let bare = rule.replace(char::is_whitespace, "");
    if !is_optional && matches!(&*bare, "self==oldSelf" | "oldSelf==self") {
        return match are_equal(old, new) {
            Some(true) => Verdict::Holds,
            Some(false) => Verdict::Fails,
            None => Verdict::Unknown,
        };
    }
    let old = if is_optional { old.to_cel().optional() } else { old.to_cel() };
    cel::evaluate_transition(rule, new.to_cel(), old, budget)
}

fn are_equal(old: Instance<'_>, new: Instance<'_>) -> Option<bool> {
    let [old, new] = [old, new].map(canonical);
    Some(old? == new?)
}

/// A text that is equal for the values that CEL finds equal.
fn canonical(instance: Instance<'_>) -> Option<String> {
    let Instance { value, schema } = instance;
    let mut parts: Vec<_> = if value.is_list() {
        instance.items().map(canonical).collect::<Option<_>>()?
    } else if value.is_map() {
        // CEL sees only the members that the schema names.
        let members = instance.members().filter(|(_, member)| member.schema.is_map());
        members
            .map(|(key, member)| Some(format!("{key:?}:{}", canonical(member)?)))
            .collect::<Option<_>>()?
    } else {
        return match schema.get("format").text() {
            "date-time" => value.text().parse::<jiff::Timestamp>().ok().map(|it| it.to_string()),
            "byte" | "date" => Some(instance.identity()),
            _ => Some(format!("{:?}", instance.to_cel())),
        };
    };
    if value.is_map() || matches!(schema.get("x-kubernetes-list-type").text(), "set" | "map") {
        parts.sort_unstable();
    }
    Some(format!("[{}]", parts.join(",")))
}
