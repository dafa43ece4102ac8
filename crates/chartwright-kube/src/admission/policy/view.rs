//! An object as a policy sees it: as the server would print it.

use crate::cel::{CelValue, Source, Sourced};
use crate::field::Field;
use crate::schema::{Form, Type};
use crate::update::data::{Amount, Data, Origin, Value};

const ASSIGNED: CelValue = CelValue::Opaque("a value that the cluster assigns");

/// The members of a struct that are printed even if they are empty.
fn always_printed(name: &str) -> &'static [&'static str] {
    match name {
        "Container" | "PersistentVolumeClaimSpec" => &["resources"],
        "PodTemplateSpec" | "JobTemplateSpec" | "PersistentVolumeClaimTemplate" => &["metadata"],
        "NetworkPolicySpec" => &["podSelector"],
        "StatefulSetSpec" => &["serviceName"],
        "StatefulSetOrdinals" => &["start"],
        "RoleRef" => &["apiGroup"],
        "GRPCAction" => &["service"],
        "HostPathVolumeSource" => &["type"],
        "Role" | "ClusterRole" => &["rules"],
        "ProjectedVolumeSource" => &["sources"],
        "EndpointSlice" => &["endpoints", "ports"],
        "Endpoint" => &["conditions"],
        "HTTPHeader" | "Sysctl" | "PriorityClass" => &["value"],
        _ => &[],
    }
}

/// Numbers the fields of the values that it makes.
#[derive(Default)]
pub(super) struct View<'a> {
    /// Each with its value, if that is a default.
    fields: Vec<(Field<'a>, Option<String>)>,
}

impl<'a> View<'a> {
    /// The object of a request. Its kind and its namespace only say where a rule applies, and are never blamed.
    pub fn object(&mut self, data: &Data<'a>, of: Type<'a>) -> Sourced {
        convert(data, of, &mut Some(self), 0)
    }

    /// The field of a source, and its value if that is a default.
    pub fn field(&self, source: &Source) -> Option<(Field<'a>, Option<&str>)> {
        let (field, default) = self.fields.get(source.field? as usize)?;
        Some((*field, default.as_deref()))
    }
}

/// An object in which nothing is ever blamed.
pub(super) fn other<'a>(data: &Data<'a>, of: Type<'a>) -> Sourced {
    convert(data, of, &mut None, 0)
}

fn convert<'a>(
    data: &Data<'a>,
    of: Type<'a>,
    view: &mut Option<&mut View<'a>>,
    depth: usize,
) -> Sourced {
    let mut source = Source::default();
    let value = match &data.value {
        Value::Null => CelValue::Null,
        Value::Assigned => ASSIGNED,
        Value::Bool(value) => CelValue::Bool(*value),
        Value::Int(number) => CelValue::Int(*number),
        Value::Float(bits) => match f64::from_bits(*bits) {
            whole if whole.fract() == 0.0 && whole.abs() < 1e18 => CelValue::Int(whole as i64),
            number => CelValue::Double(number),
        },
        Value::Text(text) => CelValue::text(text),
        Value::Quantity(Amount(amount, written)) => {
            // Amounts of resources are rounded, and stand in maps. A `sizeLimit` and its like are not.
            let is_rounded =
                !matches!(data.field.key(), "sizeLimit" | "divisor" | "value" | "averageValue");
            CelValue::text(&if is_rounded { amount.rounded() } else { *amount }.canonical(written))
        }
        Value::List(items) => {
            let inner = of.child("").unwrap_or(Type::Any);
            let items = Vec::from_iter(items.iter().map(|it| convert(it, inner, view, depth + 1)));
            source.is_secret = items.iter().any(|it| it.source.is_secret);
            CelValue::list(items)
        }
        Value::Map(entries) => {
            let mut members = Vec::new();
            for (key, entry) in entries {
                let mut member =
                    convert(entry, of.child(key).unwrap_or(Type::Any), view, depth + 1);
                if matches!((depth, *key), (0, "kind" | "apiVersion") | (1, "namespace")) {
                    member.source.field = None;
                }
                source.is_secret |= member.source.is_secret;
                members.push((*key, member));
            }
            members.extend(unwritten(data, of).map(|(key, value)| {
                (
                    key,
                    value.with(Source {
                        field: number(view, data.field.get(key), None),
                        ..Source::default()
                    }),
                )
            }));
            CelValue::map(members)
        }
    };
    let is_scalar = !matches!(value, CelValue::List(_) | CelValue::Map(_));
    source.is_secret |= is_scalar && data.origin == Origin::Written && data.field.is_confidential();
    let default = data.cursor().spelling().filter(|_| data.origin != Origin::Written);
    source.field = number(view, data.field, default.map(|it| it.into_owned()));
    value.with(source)
}

fn number<'a>(
    view: &mut Option<&mut View<'a>>,
    field: Field<'a>,
    default: Option<String>,
) -> Option<u32> {
    let fields = &mut view.as_mut()?.fields;
    fields.push((field, default));
    u32::try_from(fields.len() - 1).ok()
}

/// The members that the server prints although the object does not have them.
fn unwritten<'a>(data: &Data<'a>, of: Type<'a>) -> impl Iterator<Item = (&'a str, CelValue)> {
    let (name, has_metadata) = match of {
        Type::Builtin(shape) => {
            (shape.name(), shape.member("kind").is_some() && shape.member("metadata").is_some())
        }
        _ => ("", false),
    };
    let sections = ["metadata", "spec", "status"].into_iter().filter(move |_| has_metadata);
    let keys = always_printed(name).iter().copied().chain(sections).filter(|key| !data.has(key));
    let empty = keys.filter_map(move |key| {
        let value = match of.member(key)?.form() {
            _ if key == "status" => CelValue::Opaque("the object's status"),
            Form::Struct => CelValue::map::<Sourced>([]),
            Form::List(_) if data.field.get(key).is_list() => CelValue::List([].into()),
            Form::List(_) => CelValue::Null,
            Form::Int32 | Form::Int64 => CelValue::Int(0),
            _ => CelValue::text(""),
        };
        Some((key, value))
    });
    let is_nullable = move |key| match of.member(key) {
        Some(Type::Custom(schema)) => schema.get("nullable").is_true(),
        _ => false,
    };
    let nulls = data.field.entries().filter(move |(key, _)| !data.has(key) && is_nullable(key));
    empty.chain(nulls.map(|(key, _)| (key, CelValue::Null)))
}
