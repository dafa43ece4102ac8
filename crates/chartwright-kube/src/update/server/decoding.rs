//! An object as the server holds it: one spelling for each value, and the defaults filled in.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::defaults;
use crate::object::Object;
use crate::quantity::Quantity;
use crate::rules::is_switched_off;
use crate::schema::{Catalog, Form, MINORS, Resource, Type};
use crate::update::data::{Amount, Data, Origin, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UnknownFields {
    /// For showing what a chart changes.
    Kept,
    /// As on the server.
    Dropped,
}

/// `Any` for a kind that the cluster is not known to serve.
pub(crate) fn type_of<'a>(object: &Object<'a>, catalog: &Catalog<'a>) -> Type<'a> {
    catalog.define(object).map_or(Type::Any, |definition| definition.root)
}

/// `object` has the type `root`.
pub(crate) fn decoded<'a>(
    mut object: Data<'a>,
    root: Type<'a>,
    unknown: UnknownFields,
) -> Data<'a> {
    if matches!(root, Type::Builtin(_)) {
        object.remove("status");
    }
    // It is part of the object's identity, whether or not it is written.
    object.remove("metadata.namespace");
    decode(&mut object, root, unknown);
    if let (Type::Any, Some(metadata)) = (root, object.at_mut("metadata")) {
        let pod = Resource::find("v1", "Pod").map(|it| it.shape(*MINORS.end()));
        let shape = pod.and_then(|pod| pod.member("metadata"));
        decode(metadata, shape.map_or(Type::Any, Type::Builtin), unknown);
    }
    object
}

fn decode<'a>(data: &mut Data<'a>, expected: Type<'a>, unknown: UnknownFields) {
    let form = expected.form();
    if data.value == Value::Null && matches!(expected, Type::Builtin(_)) {
        data.value = zero(form);
    }
    match (form, &mut data.value) {
        (Form::Quantity, _) => quantity(data),
        (Form::Base64, Value::Text(text)) if text.contains(['\r', '\n']) => {
            *text = text.replace(['\r', '\n'], "").into();
        }
        (Form::List(inner), Value::List(items)) => {
            items.iter_mut().for_each(|item| decode(item, inner, unknown));
        }
        (Form::Map(inner), Value::Map(entries)) => {
            entries.values_mut().for_each(|entry| decode(entry, inner, unknown));
        }
        (Form::Lenient(inner), Value::Map(_)) => members(data, inner, UnknownFields::Kept),
        (Form::Struct | Form::Any, Value::Map(_)) => members(data, expected, unknown),
        (Form::Any, Value::List(items)) => {
            items.iter_mut().for_each(|item| decode(item, Type::Any, unknown));
        }
        _ => {}
    }
}

/// What a null in a list or a map becomes.
fn zero<'a>(form: Form<'_>) -> Value<'a> {
    match form {
        Form::String | Form::Base64 => Value::text(""),
        Form::Int32 | Form::Int64 | Form::Quantity => Value::Int(0),
        Form::Struct => Value::empty_map(),
        _ => Value::Null,
    }
}

fn quantity(data: &mut Data<'_>) {
    let Some(spelling) = data.cursor().spelling() else {
        return;
    };
    if let Some(amount) = Quantity::parse(&spelling) {
        data.value = Value::Quantity(Amount(amount, spelling.into_owned().into()));
    }
}

fn members<'a>(data: &mut Data<'a>, of: Type<'a>, unknown: UnknownFields) {
    let name = if let Type::Builtin(shape) = of { shape.name() } else { "" };
    let keeps_all =
        unknown == UnknownFields::Kept || of.is_open() || matches!(of.form(), Form::Any);
    let is_off = |key| matches!(of, Type::Builtin(shape) if is_switched_off(key, shape.minor));
    if let Value::Map(entries) = &mut data.value {
        entries.retain(|key, member| {
            let is_absent = member.value == Value::Null || is_zero(name, key, &member.value);
            !is_absent && (keeps_all || of.member(key).is_some() && !is_off(key))
        });
    }
    match of {
        Type::Builtin(_) if name == "Secret" => string_data(data),
        Type::Builtin(_) => defaults::fill(name, data),
        Type::Custom(schema) | Type::CustomResource { schema, .. } => {
            for (key, property) in schema.get("properties").entries() {
                if property.get("default").is_present() {
                    data.default(key, Data::read(property.get("default")).value);
                }
            }
        }
        Type::Any => {}
    }
    let Value::Map(entries) = &mut data.value else {
        return;
    };
    entries.retain(|key, member| {
        let expected = of.member(key).unwrap_or(Type::Any);
        decode(member, expected, unknown);
        !is_empty_collection(name, key, expected, &member.value)
    });
}

/// The server moves each entry of `stringData` to `data`.
fn string_data(secret: &mut Data<'_>) {
    secret.default("type", Value::text("Opaque"));
    let Some(Data { value: Value::Map(entries), field, .. }) = secret.remove("stringData") else {
        return;
    };
    if !secret.has("data") {
        secret.insert("data", Data { value: Value::empty_map(), field, origin: Origin::Written });
    }
    let Some(data) = secret.at_mut("data") else {
        return;
    };
    for (key, entry) in entries {
        let text = entry.cursor().spelling().unwrap_or_default();
        data.insert(key, entry.with(Value::text(STANDARD.encode(&*text))));
    }
}

/// Whether a member of the built-in struct `owner` has a value that the server cannot tell from
/// absence. That is so for the zero of a type that is not a pointer in Kubernetes' source.
fn is_zero(owner: &str, key: &str, value: &Value<'_>) -> bool {
    if matches!(owner, "" | "JSONSchemaProps") {
        return false;
    }
    match value {
        Value::Text(text) if text.is_empty() => match key {
            "storageClassName" => owner == "PersistentVolumeSpec",
            "fsType" => {
                !matches!(owner, "CSIVolumeSource" | "AzureDiskVolumeSource" | "LocalVolumeSource")
            }
            "apiGroup" => matches!(owner, "RoleRef" | "Subject"),
            "ingressClassName" | "runtimeClassName" | "volumeAttributesClassName" => false,
            "loadBalancerClass" | "reclaimPolicy" | "appProtocol" | "runAsUserName" => false,
            "value" => owner != "PodDNSConfigOption",
            _ => true,
        },
        Value::Bool(false) => match key {
            "readOnly" => owner != "CSIVolumeSource",
            "hostNetwork" | "hostPID" | "hostIPC" | "stdin" | "stdinOnce" | "tty" => true,
            "paused" | "publishNotReadyAddresses" | "globalDefault" => true,
            "preserveUnknownFields" | "deprecated" | "insecureSkipTLSVerify" => true,
            "sslEnabled" | "chapAuthDiscovery" | "chapAuthSession" => true,
            _ => false,
        },
        Value::Int(0) => match key {
            "hostPort" | "nodePort" | "targetPort" | "healthCheckNodePort" => true,
            "minReadySeconds" | "generation" | "start" | "value" | "number" => true,
            "terminationGracePeriodSeconds" => false,
            "partition" => owner != "RollingUpdateStatefulSetStrategy",
            _ => owner == "Probe",
        },
        _ => false,
    }
}

/// An empty list or map is absent, and so is an empty struct that is not a pointer.
fn is_empty_collection(owner: &str, key: &str, expected: Type<'_>, value: &Value<'_>) -> bool {
    match (expected, value) {
        (Type::Builtin(_), Value::List(items)) => items.is_empty(),
        (Type::Builtin(_), Value::Map(entries)) if entries.is_empty() => match key {
            _ if matches!(expected.form(), Form::Map(_)) => true,
            "metadata" | "spec" => true,
            "status" => owner != "CustomResourceSubresources",
            "resources" => owner != "PodSpec",
            "podSelector" => owner == "NetworkPolicySpec",
            _ => false,
        },
        _ => false,
    }
}
