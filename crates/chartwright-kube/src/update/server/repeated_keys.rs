//! What a three-way patch does to a list in which two items have one key, such as a TCP and a UDP
//! port of one number. The patch can only name the key, so it meets the first such item, or all.

use std::collections::HashMap;

use super::merge::{Merged, PatchError, Three, items, map};
use crate::update::Method;
use crate::update::data::{Data, Entries, Origin, Value};

type Groups<'d, 'a> = HashMap<Option<&'d Data<'a>>, Vec<&'d Data<'a>>>;

fn grouped<'d, 'a>(list: &'d [Data<'a>], key: &str) -> Groups<'d, 'a> {
    let mut groups = Groups::new();
    list.iter().for_each(|item| groups.entry(item.entry(key)).or_default().push(item));
    groups
}

/// `three` has the three lists, and the type of their items.
pub(super) fn patched<'a>(three: Three<'_, 'a>, key: &'static str) -> Merged<'a> {
    let lists = [three.old, Some(three.new), Some(three.live)].map(items);
    let [old, mut new, live] = lists.map(|list| grouped(list, key));
    let mut result = Vec::new();
    // The patch must list its items in the order of the new list, and puts those of one key together.
    let mut unmatched = lists[1].iter();
    let mut repeat = None;
    for name in lists[1].iter().map(|item| item.entry(key)) {
        let Some(new) = new.remove(&name) else {
            continue;
        };
        let [old, live] = [&old, &live].map(|it| it.get(&name).map_or(&[][..], Vec::as_slice));
        if old.len() > new.len() {
            continue;
        }
        let kept = |(at, item): (usize, &&Data<'a>)| {
            (*item).clone().moved(new.get(at).unwrap_or(&new[0]).field, Origin::Kept)
        };
        let mut group = Vec::from_iter(live.iter().enumerate().map(kept));
        // Items of one key are paired from the last.
        for (from_end, item) in new.iter().rev().enumerate() {
            let [old, live] = [old, live].map(|it| it.iter().rev().nth(from_end).copied());
            let Some(change) = change(old, item, live, key) else {
                continue;
            };
            if !unmatched.any(|later| later.entry(key) == name) {
                let item = repeat.unwrap_or(item.field);
                return Err(Box::new(PatchError::Misordered { item, key }));
            }
            if from_end > 0 {
                repeat = new.last().map(|last| last.field);
            }
            match group.first_mut() {
                Some(first) => {
                    let old = old.map(|old| only(old, &change));
                    let three =
                        Three { old: old.as_ref(), new: &change, live: first, of: three.of };
                    *first = map(three, Method::ThreeWayPatch)?;
                }
                None => group.push(change),
            }
        }
        result.append(&mut group);
    }
    Ok(three.new.with(Value::List(result)))
}

/// The members of an item that the patch would carry, if there are any.
fn change<'a>(
    old: Option<&Data<'a>>,
    new: &Data<'a>,
    live: Option<&Data<'a>>,
    key: &str,
) -> Option<Data<'a>> {
    let (Value::Map(members), Some(live)) = (&new.value, live) else {
        return Some(new.clone());
    };
    let mut changed: Entries<'a> = members.clone();
    changed.retain(|name, member| {
        *name == key || !live.entry(name).is_some_and(|live| is_within(member, live))
    });
    let removed = old.into_iter().flat_map(|old| old.cursor().keys()).filter(|name| !new.has(name));
    changed.extend(removed.map(|name| (name, new.with(Value::Null))));
    (changed.len() > 1).then(|| new.with(Value::Map(changed)))
}

/// The old item, cut to the members that `change` has.
fn only<'a>(old: &Data<'a>, change: &Data<'a>) -> Data<'a> {
    let mut old = old.clone();
    if let Value::Map(members) = &mut old.value {
        members.retain(|name, _| change.has(name));
    }
    old
}

fn is_within<'a>(part: &Data<'a>, whole: &Data<'a>) -> bool {
    match &part.value {
        Value::Map(members) => members
            .iter()
            .all(|(key, member)| whole.entry(key).is_some_and(|other| is_within(member, other))),
        _ => part == whole,
    }
}
