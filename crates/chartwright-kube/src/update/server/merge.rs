//! The object that an update leaves: the new manifest laid over the one in the cluster.
//!
//! Both methods remove what the old manifest had and the new one lacks, and keep what neither had.
//! They differ in nulls, in the keys of lists, and in which maps are replaced whole.

use std::collections::{HashMap, HashSet};

use super::repeated_keys;
use crate::field::Field;
use crate::schema::Type;
use crate::update::Method;
use crate::update::data::{Data, Entries, Origin, Value};

/// Why a three-way patch cannot be made or applied.
pub(in crate::update) enum PatchError<'a> {
    /// An item of the list lacks the key that items are matched by.
    NoKey { list: Field<'a>, key: &'static str },
    /// The item repeats the key of one that is not next to it.
    Misordered { item: Field<'a>, key: &'static str },
}

pub(super) type Merged<'a> = Result<Data<'a>, Box<PatchError<'a>>>;

/// One place in the old manifest, the new one and the cluster.
#[derive(Clone, Copy)]
pub(super) struct Three<'d, 'a> {
    pub old: Option<&'d Data<'a>>,
    pub new: &'d Data<'a>,
    pub live: &'d Data<'a>,
    pub of: Type<'a>,
}

/// `old` and `new` are as written. The result is still to be decoded.
pub(in crate::update) fn merged<'a>(
    [old, new, live]: [&Data<'a>; 3],
    of: Type<'a>,
    method: Method,
) -> Merged<'a> {
    map(Three { old: Some(old), new, live, of }, method)
}

fn name(of: Type<'_>) -> &'static str {
    if let Type::Builtin(shape) = of { shape.name() } else { "" }
}

/// The members by which the items of a list are matched. A patch uses only the first.
fn list_keys(owner: &str, list: &str) -> &'static [&'static str] {
    match (owner, list) {
        ("PodSpec", "containers" | "initContainers" | "volumes" | "imagePullSecrets")
        | ("PodSpec", "resourceClaims" | "schedulingGates")
        | ("Container", "env")
        | ("ServiceAccount", "secrets")
        | ("ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration", "webhooks") => {
            &["name"]
        }
        ("ObjectMeta", "ownerReferences") => &["uid"],
        ("PodSpec", "hostAliases") => &["ip"],
        ("PodSpec", "topologySpreadConstraints") => &["topologyKey", "whenUnsatisfiable"],
        ("Container", "ports") => &["containerPort", "protocol"],
        ("Container", "volumeMounts") => &["mountPath"],
        ("Container", "volumeDevices") => &["devicePath"],
        ("ServiceSpec", "ports") => &["port", "protocol"],
        _ => &[],
    }
}

/// Whether the new map takes the place of the one in the cluster, defaults included.
fn is_replaced_whole(of: Type<'_>, method: Method) -> bool {
    match method {
        Method::ThreeWayPatch => matches!(name(of), "DeploymentStrategy" | "Volume"),
        Method::ServerSideApply => matches!(name(of), "LabelSelector" | "RoleRef"),
    }
}

pub(super) fn map<'a>(three: Three<'_, 'a>, method: Method) -> Merged<'a> {
    let Three { old, new, live, of } = three;
    let Value::Map(live_entries) = &live.value else {
        return Ok(new.clone());
    };
    let is_whole = is_replaced_whole(of, method);
    let new_entries = match &new.value {
        Value::Map(entries) => entries,
        Value::Null if !is_whole => &Entries::new(),
        _ => return Ok(new.clone()),
    };
    let mut entries = Entries::new();
    for (key, member) in live_entries.iter().filter(|_| !is_whole) {
        if !new.has(key) && !old.is_some_and(|old| old.has(key)) {
            entries.insert(key, member.clone().moved(new.field.get(key), Origin::Kept));
        }
    }
    for (key, member) in new_entries {
        if member.value == Value::Null && method == Method::ThreeWayPatch {
            continue;
        }
        let Some(live) = live_entries.get(key) else {
            entries.insert(key, member.clone());
            continue;
        };
        let old = old.and_then(|old| old.entry(key));
        let inner = Three { old, new: member, live, of: of.child(key).unwrap_or(Type::Any) };
        let result = match list_keys(name(of), key) {
            [] => map(inner, method)?,
            keys => list(inner, keys, method)?,
        };
        entries.insert(key, result);
    }
    // An apply that takes the last entry from a map takes the map too.
    let is_emptied = entries.is_empty() && !live_entries.is_empty() && !is_whole;
    let is_null = entries.is_empty() && new.value == Value::Null;
    if method == Method::ServerSideApply && (is_emptied || is_null) {
        return Ok(new.with(Value::Null));
    }
    Ok(new.with(Value::Map(entries)))
}

pub(super) fn items<'d, 'a>(list: Option<&'d Data<'a>>) -> &'d [Data<'a>] {
    list.map_or(&[], |list| list.cursor().list())
}

fn list<'a>(three: Three<'_, 'a>, keys: &'static [&'static str], method: Method) -> Merged<'a> {
    let [old, new, live] = [three.old, Some(three.new), Some(three.live)].map(items);
    let keys = if method == Method::ThreeWayPatch { &keys[..1] } else { keys };
    let key_of = |item: &Data<'a>| -> Vec<String> {
        let default = |key| if key == "protocol" { "TCP" } else { "" };
        let part = |key| item.at(key).spelling().unwrap_or(default(key).into()).into_owned();
        keys.iter().copied().map(part).collect()
    };
    let of = three.of.child("").unwrap_or(Type::Any);
    if method == Method::ThreeWayPatch {
        if !new.is_empty() && !new.iter().chain(live).all(|item| item.has(keys[0])) {
            return Err(Box::new(PatchError::NoKey { list: three.new.field, key: keys[0] }));
        }
        let repeats =
            |list: &[Data<'a>]| HashSet::<_>::from_iter(list.iter().map(key_of)).len() < list.len();
        if [old, new, live].into_iter().any(repeats) {
            return repeated_keys::patched(Three { of, ..three }, keys[0]);
        }
    }
    let [old_by_key, new_by_key, live_by_key] = [old, new, live]
        .map(|list| HashMap::<_, _>::from_iter(list.iter().map(|item| (key_of(item), item))));
    let mut merged = Vec::new();
    for item in new {
        let key = key_of(item);
        let old = old_by_key.get(&key).copied();
        merged.push(match live_by_key.get(&key) {
            Some(live) => map(Three { old, new: item, live, of }, method)?,
            None => item.clone(),
        });
    }
    let is_foreign = |item: &&Data<'a>| {
        let key = key_of(item);
        !old_by_key.contains_key(&key) && !new_by_key.contains_key(&key)
    };
    let foreign = live.iter().filter(is_foreign);
    merged.extend(foreign.map(|item| item.clone().moved(three.new.field, Origin::Kept)));
    Ok(three.new.with(Value::List(merged)))
}
