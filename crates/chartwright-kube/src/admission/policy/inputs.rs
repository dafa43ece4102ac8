//! The variables of a policy's expressions: the object, the request, its namespace and the parameters.

use super::matching::Target;
use super::view::{self, View};
use crate::admission::contents::{Contents, Stored};
use crate::admission::requests::{Request, as_stored};
use crate::cel::{CelValue, Sourced};
use crate::field::Field;
use crate::phrases::quoted;
use crate::selector::{LabelSelector, label};
use crate::update::data::{Data, Value};

/// What all policies see of one request, in one version of its kind.
pub(super) struct Inputs<'a> {
    pub view: View<'a>,
    pub object: Sourced,
    pub old_object: Sourced,
    pub request: CelValue,
    pub namespace: Sourced,
}

impl<'a> Inputs<'a> {
    /// `request` is the target's, or a variant of it.
    pub fn new(
        target: &Target<'_, 'a>,
        request: &Request<'a>,
        version: &str,
        contents: &Contents<'_, 'a>,
    ) -> Inputs<'a> {
        let mut view = View::default();
        let mut seen = |data: &Data<'a>, is_new: bool| {
            let mut show = |data: &Data<'a>, of| {
                if is_new { view.object(data, of) } else { view::other(data, of) }
            };
            if version == request.version() {
                return show(data, request.of);
            }
            match target.converted(data, version, contents) {
                Some((data, of)) => show(&data, of),
                None => CelValue::Opaque("the object in another version of its kind").into(),
            }
        };
        let object = seen(&request.data, true);
        let old_object = request.old.as_ref().map_or(CelValue::Null.into(), |it| seen(it, false));
        let namespace = match target.namespace {
            _ if request.namespace.is_empty() => CelValue::Null.into(),
            Some(namespace) => described_namespace(namespace, contents),
            None => undescribed_namespace(request.namespace).into(),
        };
        Inputs { view, object, old_object, request: attributes(target, version), namespace }
    }
}

/// With the labels and annotations that others have given it in the cluster.
fn described_namespace<'a>(namespace: Stored<'a>, contents: &Contents<'_, 'a>) -> Sourced {
    let (mut data, of) = as_stored(namespace.object, "", contents);
    for path in ["metadata.labels", "metadata.annotations"] {
        for (key, entry) in namespace.described.iter().flat_map(|it| it.root.at(path).entries()) {
            data.map_at(path).into_iter().for_each(|it| it.default(key, Value::text(entry.text())));
        }
    }
    view::other(&data, of)
}

fn undescribed_namespace(name: &str) -> CelValue {
    const UNKNOWN: CelValue = CelValue::Opaque("a namespace that the cluster file does not have");
    let metadata = [("name", CelValue::text(name)), ("labels", UNKNOWN), ("annotations", UNKNOWN)];
    CelValue::map([("metadata", CelValue::map(metadata)), ("spec", UNKNOWN), ("status", UNKNOWN)])
}

fn attributes(target: &Target<'_, '_>, version: &str) -> CelValue {
    let request = target.request;
    let named = |key, name, version| {
        let parts = [("group", request.group()), ("version", version), (key, name)];
        CelValue::map(parts.map(|(key, text)| (key, CelValue::text(text))))
    };
    let namespace = if request.kind == "Namespace" { request.name() } else { request.namespace };
    let entries = [
        ("kind", named("kind", request.kind, version)),
        ("resource", named("resource", &target.resource, version)),
        ("requestKind", named("kind", request.kind, request.version())),
        ("requestResource", named("resource", &target.resource, request.version())),
        ("name", CelValue::text(request.name())),
        ("operation", CelValue::text(target.operation)),
        ("dryRun", CelValue::Bool(false)),
        ("userInfo", CelValue::Opaque("who makes the request")),
        ("options", CelValue::Opaque("the options of the request")),
    ];
    let namespace = (!namespace.is_empty()).then(|| ("namespace", CelValue::text(namespace)));
    CelValue::map(entries.into_iter().chain(namespace))
}

/// Why a binding has no parameters.
pub(super) enum NoParameters {
    /// It names none, and `params` is null.
    Unnamed,
    /// Those that it names, in words, are not there. They may have been left out of the description
    /// if that has no object of their kind.
    NotFound { what: String, is_kind_known: bool },
    /// It can never find any for this request.
    Misconfigured(&'static str),
}

/// The objects of the policy's `kind` that a binding's `paramRef` selects, each with its namespace.
pub(super) fn parameters<'a>(
    kind: Field<'a>,
    reference: Field<'a>,
    request: &Request<'a>,
    contents: &Contents<'_, 'a>,
) -> Result<Vec<(Stored<'a>, &'a str)>, NoParameters> {
    if !kind.is_present() || !reference.is_present() {
        return Err(NoParameters::Unnamed);
    }
    let group = kind.get("apiVersion").text().rsplit_once('/').map_or("", |(group, _)| group);
    let (kind, stated) = (kind.get("kind").text(), reference.get("namespace").non_empty());
    let namespace = stated.unwrap_or(request.namespace);
    let namespaces = match contents.is_namespaced(group, kind) {
        Some(false) if stated.is_some() => {
            return Err(NoParameters::Misconfigured(
                "it names a namespace, and its parameters have none",
            ));
        }
        Some(true) if namespace.is_empty() => {
            return Err(NoParameters::Misconfigured(
                "neither it nor the object names the namespace of its parameters",
            ));
        }
        Some(false) => vec![""],
        None if !namespace.is_empty() => vec![namespace, ""],
        _ => vec![namespace],
    };
    let (name, selector) =
        (reference.get("name").non_empty(), LabelSelector::new(reference.get("selector")));
    let mut found = Vec::new();
    for &namespace in &namespaces {
        let is_selected = |it: &Stored<'a>| {
            selector.matches(|key| label(it.object.root.at("metadata.labels"), key))
        };
        let selected = match name {
            Some(name) => Vec::from_iter(contents.get(group, kind, namespace, name)),
            None => contents.all(group, kind, namespace).filter(is_selected).collect(),
        };
        found.extend(selected.into_iter().map(|it| (it, namespace)));
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let which = name.map_or("that it selects".to_owned(), quoted);
    let what = match namespaces[0] {
        "" => format!("{kind} {which}"),
        namespace => format!("{kind} {which} in the namespace {}", quoted(namespace)),
    };
    Err(NoParameters::NotFound { what, is_kind_known: contents.describes_kind(kind) })
}
