//! The requests that one object of a release leads to: its own, and those of its controller.

mod completion;
mod controllers;
mod pod;

use std::borrow::Cow;

pub(super) use completion::{CPU_TARGET, as_stored, cpu_metric};

use super::contents::Contents;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;
use crate::schema::Type;
use crate::update::data::{Data, Origin, Value};
use crate::update::server::type_of;

/// A request to create or to update an object.
#[derive(Clone)]
pub(super) struct Request<'a> {
    /// The object of the release that it comes of.
    pub origin: &'a Object<'a>,
    pub api_version: &'a str,
    pub kind: &'a str,
    /// It is empty for a kind that has none.
    pub namespace: &'a str,
    pub of: Type<'a>,
    /// As the validating steps see it.
    pub data: Data<'a>,
    /// What an update replaces.
    pub old: Option<Data<'a>>,
    /// Whether a controller makes the request, and not Helm.
    pub is_made: bool,
    /// How many such objects there are at once, at least, and where that is written.
    pub count: (i64, Field<'a>),
    /// An upgrade leaves some objects alone. They still count towards quotas.
    pub is_sent: bool,
    /// Why a refusal is not certain to stop the release.
    pub doubt: Option<&'static str>,
    /// The same pod without the token of its service account, if the account may withhold it.
    pub without_token: Option<Box<Request<'a>>>,
}

/// `old` is what the cluster has under the object's name.
pub(super) fn of<'a>(
    object: &'a Object<'a>,
    old: Option<&'a Object<'a>>,
    contents: &Contents<'_, 'a>,
) -> Vec<Request<'a>> {
    let mut own = Request::own(object, contents);
    own.old = old.map(|old| Request::own(old, contents).data);
    let made = controllers::made_for(&own, contents);
    std::iter::once(own).chain(made).collect()
}

/// Marks the requests that an upgrade does not make, given those that the `earlier` release made.
pub(super) fn mark_unsent(
    later: &mut [Request<'_>],
    earlier: &[Request<'_>],
    sends_unchanged: bool,
) {
    for request in later {
        let is_same = |it: &Request<'_>| it.kind == request.kind && it.data == request.data;
        request.is_sent = match earlier.iter().find(|it| is_same(it)) {
            Some(earlier) if request.is_made => request.count.0 > earlier.count.0,
            Some(_) => sends_unchanged && !request.is_pod(),
            None => true,
        };
    }
}

impl<'a> Request<'a> {
    fn own(object: &'a Object<'a>, contents: &Contents<'_, 'a>) -> Request<'a> {
        let is_namespaced = contents.is_namespaced(object.group(), object.kind) != Some(false);
        let release = contents.admission.release;
        let mut request = Request {
            origin: object,
            api_version: object.api_version,
            kind: object.kind,
            namespace: if is_namespaced { release.namespace_of(object) } else { "" },
            of: type_of(object, contents.catalog),
            data: Data::read(object.root),
            old: None,
            is_made: false,
            count: (1, object.root.at("metadata.name")),
            is_sent: true,
            doubt: None,
            without_token: None,
        };
        if let Some(name) = contents.admission.helm_release.filter(|_| object.hook.is_none()) {
            let (data, namespace) = (&mut request.data, release.namespace());
            set(data, "metadata.labels", "app.kubernetes.io/managed-by", Value::text("Helm"));
            set(data, "metadata.annotations", "meta.helm.sh/release-name", Value::text(name));
            set(
                data,
                "metadata.annotations",
                "meta.helm.sh/release-namespace",
                Value::text(namespace),
            );
        }
        completion::completed(request, contents)
    }

    pub fn group(&self) -> &'a str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    pub fn version(&self) -> &'a str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.data.at("metadata.name").text()
    }

    pub fn is_pod(&self) -> bool {
        (self.api_version, self.kind) == ("v1", "Pod")
    }

    pub fn is_claim(&self) -> bool {
        (self.api_version, self.kind) == ("v1", "PersistentVolumeClaim")
    }

    /// Whether it comes of a hook that has finished before the release's other objects are created.
    pub fn is_before_release(&self) -> bool {
        self.origin.hook.as_ref().is_some_and(|hook| hook.events.contains(&"pre-install"))
    }

    /// The name of the kind in URLs, rules and quotas, such as `ingresses`.
    pub fn resource(&self, contents: &Contents<'_, 'a>) -> Cow<'a, str> {
        let crd = contents.catalog.crd(self.group(), self.kind);
        if let Some(plural) = crd.and_then(|it| it.at("names.plural").non_empty()) {
            return plural.into();
        }
        let kind = self.kind.to_lowercase();
        let stem = kind.strip_suffix('y').filter(|it| !it.ends_with(['a', 'e', 'o', 'u']));
        Cow::Owned(match stem {
            Some(stem) => format!("{stem}ies"),
            None if kind == "endpoints" => kind,
            None if kind.ends_with(['s', 'x']) => kind + "es",
            None => kind + "s",
        })
    }

    /// What is refused, for a message. It is the same for many objects, so that their findings fold.
    pub fn subject(&self) -> &'static str {
        match self.kind {
            _ if !self.is_made => "this object",
            "Pod" => "the pods",
            "PersistentVolumeClaim" => "the claims",
            "Job" => "the Jobs",
            _ => "the ReplicaSet",
        }
    }

    /// The finding as one about this request: a warning, if there is a doubt.
    pub fn refused(&self, finding: Finding) -> Finding {
        let finding = finding.about(self.origin);
        match self.doubt.filter(|_| finding.code != Reason::UncheckedPolicy) {
            Some(doubt) => finding.with_code(Reason::AdmissionWarning).note(doubt),
            None => finding,
        }
    }
}

/// Gives the map at `path` an entry that is not written, unless it has the same already.
fn set<'a>(data: &mut Data<'a>, path: &'a str, key: &'a str, value: Value<'a>) {
    let mut owner = data;
    for step in path.split('.') {
        if owner.entry(step).is_some_and(|it| it.value == Value::Null) {
            owner.remove(step);
        }
        let Some(inner) = owner.map_at(step) else { return };
        owner = inner;
    }
    if let Value::Map(entries) = &mut owner.value {
        entries.retain(|known, it| *known != key || it.value == value);
    }
    owner.default(key, value);
}

/// A map that the cluster adds beside `place`.
fn map<'a>(place: &Data<'a>, entries: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> Value<'a> {
    Value::Map(entries.into_iter().map(|(key, value)| (key, place.with(value))).collect())
}

/// Adds an item that is not written to the list under `key`.
fn push<'a>(owner: &mut Data<'a>, key: &'a str, item: Value<'a>) {
    owner.default(key, Value::List(Vec::new()));
    if let Some(list) = owner.at_mut(key) {
        let item = list.with(item).moved(list.field, Origin::Default);
        if let Value::List(items) = &mut list.value {
            items.push(item);
        }
    }
}
