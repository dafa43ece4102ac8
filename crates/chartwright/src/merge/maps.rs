//! Merges and copies maps of values. A map that still equals its loaded tree is not copied.

use chartwright_template::internal::RenderingDifferences;
use chartwright_template::{Context, Data, List, Map, Result, Value};
use chartwright_yaml::{Tree, TreeData, TreeMap};

/// What a null in the upper layer does to a value below it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    /// The key is removed.
    Delete,
    /// The null stays, to delete something in a later step.
    Keep,
}

/// Gives `upper` what only `lower` has, by reference. Where only one has a map, `upper` wins.
pub(super) fn underlay<'a>(
    cx: Context<'a>,
    upper: Map<'a>,
    lower: Map<'a>,
    nulls: Nulls,
) -> Result<()> {
    if let (Some((one, _)), Some((other, _))) = (upper.untouched_tree(), lower.untouched_tree())
        && std::ptr::eq(one, other)
    {
        return match nulls {
            Nulls::Delete if !cx.helm().keeps_null_over_null() => drop_nulls(cx, upper),
            _ => Ok(()),
        };
    }
    cx.spend(lower.len())?;
    if nulls == Nulls::Delete && cx.helm().deletes_null_without_default() {
        cx.spend(upper.len())?;
        for (key, above) in upper.entries() {
            if matches!(above.data, Data::Nil) && lower.get(key).is_none() {
                upper.remove(key);
            }
        }
    }
    for (key, below) in lower.entries() {
        let keeps_null = matches!(below.data, Data::Nil) && cx.helm().keeps_null_over_null();
        let nulls = if keeps_null { Nulls::Keep } else { nulls };
        underlay_entry(cx, upper, key, below, nulls, nulls)?;
    }
    Ok(())
}

/// One entry of [`underlay`]. `inner_nulls` holds within that entry.
pub(super) fn underlay_entry<'a>(
    cx: Context<'a>,
    upper: Map<'a>,
    key: &'a [u8],
    below: Value<'a>,
    nulls: Nulls,
    inner_nulls: Nulls,
) -> Result<()> {
    match (upper.get(key).map(|above| above.data), below.data) {
        (None, _) => upper.insert(key, below),
        (Some(Data::Nil), _) if nulls == Nulls::Delete => drop(upper.remove(key)),
        (Some(Data::Map(above)), Data::Map(below)) => {
            cx.descend(|| underlay(cx, above, below, inner_nulls))?;
        }
        _ => {}
    }
    Ok(())
}

/// Removes the nulls of a map and of the maps in it, but not of those in lists.
pub(super) fn drop_nulls<'a>(cx: Context<'a>, map: Map<'a>) -> Result<()> {
    if map.untouched_tree().is_some_and(|(tree, _)| !holds_null(tree)) {
        return Ok(());
    }
    for (key, value) in map.entries() {
        match value.data {
            Data::Nil => drop(map.remove(key)),
            Data::Map(inner) => cx.descend(|| drop_nulls(cx, inner))?,
            _ => {}
        }
    }
    Ok(())
}

fn holds_null(map: &TreeMap) -> bool {
    map.values().any(|Tree { data, .. }| match data {
        TreeData::Map(inner) => holds_null(inner),
        data => matches!(data, TreeData::Null),
    })
}

/// A copy that shares nothing with `map`.
pub(super) fn deep_copy<'a>(cx: Context<'a>, map: Map<'a>) -> Result<Map<'a>> {
    if let Some((tree, first_source)) = map.untouched_tree() {
        return Ok(Map::from_tree(cx, tree, first_source));
    }
    cx.spend(map.len())?;
    let copy = Map::with_capacity(cx, map.len());
    for (key, value) in map.iter() {
        copy.insert(key, copy_value(cx, value)?);
    }
    Ok(copy)
}

pub(super) fn copy_value<'a>(cx: Context<'a>, value: Value<'a>) -> Result<Value<'a>> {
    let data = match value.data {
        Data::Map(map) => Data::Map(cx.descend(|| deep_copy(cx, map))?),
        Data::List(list) if !list.is_empty() => {
            let copy = List::new(cx, list.iter())?;
            for slot in copy.slots() {
                slot.set(cx.descend(|| copy_value(cx, slot.get()))?);
            }
            Data::List(copy)
        }
        data => data,
    };
    Ok(Value { data, ..value })
}

/// The value that `keys` lead to through nested maps.
pub(crate) fn descend_path<'a, K: AsRef<[u8]>>(
    map: Map<'a>,
    keys: impl IntoIterator<Item = K>,
) -> Option<Value<'a>> {
    keys.into_iter().try_fold(Value::from(map), |value, key| value.as_map()?.get(key))
}
