//! What differs between the two sides, in a form that can be shown.

use chartwright_yaml::secrets::mask_yaml;
use serde_json::Value as Json;

use super::compare::{Difference, Pair, item_names};
use super::data::{Cursor, Data, Origin, Value};
use super::lines::{self, Line};
use super::server::{UnknownFields, decoded, type_of};
use super::{Action, Step, Upgrade};
use crate::field::Field;
use crate::object::Object;
use crate::schema::Type;

/// Lists whose order means nothing, wherever they stand.
const UNORDERED: [&str; 29] = [
    "accessModes",
    "add",
    "apiGroups",
    "apiVersions",
    "containers",
    "drop",
    "finalizers",
    "hostAliases",
    "hosts",
    "imagePullSecrets",
    "items",
    "loadBalancerSourceRanges",
    "matchExpressions",
    "nonResourceURLs",
    "operations",
    "policyTypes",
    "ports",
    "required",
    "resourceNames",
    "resources",
    "secrets",
    "subjects",
    "supplementalGroups",
    "tolerations",
    "topologySpreadConstraints",
    "verbs",
    "volumeDevices",
    "volumeMounts",
    "volumes",
];

/// An object that is added, removed or changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectChange<'a> {
    /// The object, and what the upgrade does with it.
    pub step: Step<'a>,
    /// Empty unless both sides have the object.
    pub fields: Vec<FieldChange<'a>>,
    /// What becomes of a workload's pods, if their template changes.
    pub restart: Option<Restart>,
}

/// How a workload's pods come to have a new template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restart {
    /// They are replaced a few at a time.
    Rolling,
    /// All stop before any new one starts.
    AllAtOnce,
    /// They stay as they are until something else replaces them.
    Deferred,
}

/// A field that is added, removed or changed. For a list whose order changes, the values are the
/// names of its items, if they have any.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FieldChange<'a> {
    /// Such as `spec.template.spec.containers[name=app].image`.
    pub path: String,
    /// The last key of the path, which is empty for an item of a list.
    pub key: String,
    /// The old value, if there is one.
    pub old: Option<Shown>,
    /// The new value, if there is one.
    pub new: Option<Shown>,
    /// Where the old value is written, or would be. For an absent item it is the list.
    pub old_field: Field<'a>,
    /// The same for the new value.
    pub new_field: Field<'a>,
    /// If both values are text and one has several lines, those that change and those near them.
    pub lines: Vec<Line>,
}

/// A value that is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    /// As it is written, with each secret inside it masked.
    Value(Json),
    /// It is not written, and this is the server's default.
    Default(Json),
    /// It may be a secret.
    Hidden,
}

impl<'a> Upgrade<'a> {
    /// The objects that differ between the sides. A hook that is made again as it was does not.
    pub fn changes(&self) -> Vec<ObjectChange<'a>> {
        self.steps.iter().filter_map(|step| self.change(*step)).collect()
    }

    pub(super) fn change(&self, step: Step<'a>) -> Option<ObjectChange<'a>> {
        let (Some(old), Some(new)) = (step.old, step.new) else {
            return Some(ObjectChange { step, fields: Vec::new(), restart: None });
        };
        let leaves = matches!(step.action, Action::Delete | Action::Keep) && old.hook.is_none();
        if old.root.source() == new.root.source() && !leaves {
            return None;
        }
        let of = type_of(new, &self.catalog);
        let [before, after] = [old, new].map(|object| self.as_written(object));
        let pair = Pair { old: before.cursor(), new: after.cursor() };
        let differences = pair.differences().into_iter().filter(|it| is_visible(it, new, of));
        let fields = Vec::from_iter(differences.map(field_change));
        let restart = restart(pair, new).filter(|_| step.action == Action::Update);
        (leaves || !fields.is_empty()).then_some(ObjectChange { step, fields, restart })
    }

    /// Decoded, but with the fields that the server would drop.
    pub(super) fn as_written(&self, object: &Object<'a>) -> Data<'a> {
        decoded(Data::read(object.root), type_of(object, &self.catalog), UnknownFields::Kept)
    }
}

/// Whether the manifests ask for something else, and do not merely get other defaults.
pub(super) fn is_visible<'a>(
    found: &Difference<'_, 'a>,
    object: &Object<'a>,
    of: Type<'a>,
) -> bool {
    let Pair { old, new } = found.pair;
    (old.is_written() || new.is_written()) && (!found.is_order || order_matters(found, object, of))
}

fn order_matters<'a>(found: &Difference<'_, 'a>, object: &Object<'a>, of: Type<'a>) -> bool {
    let list = found.pair.new;
    let is_builtin = matches!(of, Type::Builtin(_));
    if let Some(Type::Custom(schema)) = of.at(list.field)
        && matches!(schema.get("x-kubernetes-list-type").text(), "map" | "set")
    {
        return false;
    }
    match found.key {
        // A variable sees only those before it, and the last of one name wins.
        "env" => {
            item_names(list).is_none()
                || list.items().any(|it| it.get("value").text().contains("$("))
        }
        "rules" | "ingress" | "egress" | "from" | "to" | "paths" | "tls" | "metrics"
        | "versions" => !is_builtin,
        "values" => !is_builtin,
        "webhooks" => object.kind != "ValidatingWebhookConfiguration",
        key => !UNORDERED.contains(&key),
    }
}

fn field_change<'a>(found: Difference<'_, 'a>) -> FieldChange<'a> {
    let Difference { path, key, pair: Pair { old, new }, is_order } = found;
    let is_secret = [old, new].into_iter().any(is_hidden);
    let shown = |side: Cursor<'_, 'a>| {
        let data = side.data?;
        Some(match item_names(side).filter(|_| is_order) {
            _ if is_secret => Shown::Hidden,
            Some(names) => Shown::Value(names.into()),
            None if side.is_written() => Shown::Value(masked(data)),
            None => Shown::Default(data.to_json()),
        })
    };
    let are_texts = [old, new].iter().all(|it| matches!(it.value(), Some(Value::Text(_))));
    let has_lines = are_texts && !is_secret && [old, new].iter().any(|it| it.text().contains('\n'));
    FieldChange {
        path,
        key: key.to_owned(),
        old: shown(old),
        new: shown(new),
        old_field: old.field,
        new_field: new.field,
        lines: if has_lines { lines::changed(old, new) } else { Vec::new() },
    }
}

/// A field as it is written.
pub fn shown(field: Field<'_>) -> Shown {
    let data = Data::read(field);
    if is_hidden(data.cursor()) { Shown::Hidden } else { Shown::Value(masked(&data)) }
}

/// A file with a secret in it is still shown, with that secret masked.
fn is_hidden(value: Cursor<'_, '_>) -> bool {
    match value.value() {
        None | Some(Value::List(_) | Value::Map(_)) => false,
        Some(Value::Text(text)) if text.contains('\n') => value.field.is_in_confidential_place(),
        Some(_) => value.field.is_confidential(),
    }
}

fn masked(data: &Data<'_>) -> Json {
    match &data.value {
        _ if is_hidden(data.cursor()) => "(hidden)".into(),
        Value::Text(text) if text.contains(['\n', '{']) => mask_yaml(text).into(),
        Value::List(items) => items.iter().map(masked).collect(),
        Value::Map(entries) => {
            let written = entries.iter().filter(|(_, entry)| entry.origin == Origin::Written);
            written.map(|(key, entry)| (*key, masked(entry))).collect()
        }
        _ => data.to_json(),
    }
}

/// `object` is the pair's new side.
pub(super) fn restart(pair: Pair<'_, '_>, object: &Object<'_>) -> Option<Restart> {
    let spec = pair.get("spec");
    let replicas = [spec.old, spec.new].map(|spec| spec.get("replicas").int());
    if !spec.get("template").differs() || replicas.contains(&Some(0)) {
        return None;
    }
    let strategy = spec.new.get("updateStrategy");
    let partition = strategy.at("rollingUpdate.partition").int();
    Some(match (object.group(), object.kind) {
        ("apps", "Deployment") if spec.new.get("paused").is_true() => Restart::Deferred,
        ("apps", "Deployment") if spec.new.at("strategy.type").text() == "Recreate" => {
            Restart::AllAtOnce
        }
        ("apps", "StatefulSet" | "DaemonSet") if strategy.get("type").text() == "OnDelete" => {
            Restart::Deferred
        }
        ("apps", "StatefulSet") if partition >= replicas[1] => Restart::Deferred,
        ("apps", "Deployment" | "StatefulSet" | "DaemonSet") => Restart::Rolling,
        ("apps", "ReplicaSet") | ("", "ReplicationController") => Restart::Deferred,
        _ => return None,
    })
}
