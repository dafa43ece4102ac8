//! What a [rule](crate::Checker::rule) of the caller's own reads and reports.

use std::fmt;
use std::sync::Arc;

use chartwright_kube::{self as kube, ObjectSet};

use crate::code::{Code, CustomCode};
use crate::finding;

type Check = dyn for<'a> Fn(&[Object<'a>], &mut Findings) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Rule {
    pub code: &'static CustomCode,
    pub check: Arc<Check>,
}

/// An object that is being checked.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    object: &'a kube::Object<'a>,
    namespace: &'a str,
}

/// A place in an [`Object`], whether or not anything is written there.
#[derive(Clone, Copy)]
pub struct Field<'a>(kube::Field<'a>);

/// Where a rule puts what it finds.
pub struct Findings {
    code: Code,
    found: Vec<finding::Finding>,
}

/// A finding that was just added, to say more about it.
pub struct Finding<'f>(&'f mut finding::Finding);

impl Rule {
    pub fn run(&self, set: &ObjectSet) -> Vec<finding::Finding> {
        let objects =
            set.all().iter().map(|it| Object { object: it, namespace: set.namespace_of(it) });
        let mut findings = Findings { code: Code::Custom(self.code), found: Vec::new() };
        (self.check)(&Vec::from_iter(objects), &mut findings);
        findings.found
    }
}

impl<'a> Object<'a> {
    /// Such as `apps/v1`.
    pub fn api_version(self) -> &'a str {
        self.object.api_version
    }

    /// Such as `Deployment`.
    pub fn kind(self) -> &'a str {
        self.object.kind
    }

    /// The name, or else the prefix in `generateName`.
    pub fn name(self) -> &'a str {
        self.object.name
    }

    /// Its own namespace, or else the release's.
    pub fn namespace(self) -> &'a str {
        self.namespace
    }

    /// Whether Helm runs it as a hook.
    pub fn is_hook(self) -> bool {
        self.object.hook.is_some()
    }

    /// The object as a whole.
    pub fn root(self) -> Field<'a> {
        Field(self.object.root)
    }

    /// The field at a path of keys with dots between them.
    pub fn at(self, path: &'a str) -> Field<'a> {
        self.root().at(path)
    }

    /// The map with the `metadata` and the `spec` of its pods, if it is a pod or makes them.
    pub fn pod_template(self) -> Option<Field<'a>> {
        self.object.pod_template().map(Field)
    }

    /// The init containers and the containers of those pods.
    pub fn containers(self) -> impl Iterator<Item = Field<'a>> {
        let lists = |pod: Field<'a>| [pod.at("spec.initContainers"), pod.at("spec.containers")];
        self.pod_template().into_iter().flat_map(lists).flat_map(Field::items)
    }
}

impl<'a> Field<'a> {
    /// The entry of a map. Its key may hold dots.
    pub fn get(self, key: &'a str) -> Field<'a> {
        Field(self.0.get(key))
    }

    /// The field at a path of keys with dots between them.
    pub fn at(self, path: &'a str) -> Field<'a> {
        Field(self.0.at(path))
    }

    /// The items, if it is a list.
    pub fn items(self) -> impl Iterator<Item = Field<'a>> {
        self.0.items().map(Field)
    }

    /// The entries, if it is a map.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.0.entries().map(|(key, value)| (key, Field(value)))
    }

    /// Whether it is written, and not null.
    pub fn is_present(self) -> bool {
        self.0.is_present()
    }

    /// The value, if it is text.
    pub fn as_str(self) -> Option<&'a str> {
        self.0.str()
    }

    /// The value, if it is a whole number.
    pub fn as_i64(self) -> Option<i64> {
        self.0.int()
    }

    /// The value, if it is any number.
    pub fn as_f64(self) -> Option<f64> {
        self.0.number()
    }

    /// The value, if it is a boolean.
    pub fn as_bool(self) -> Option<bool> {
        self.0.bool()
    }

    /// Such as `spec.containers[0].image`.
    pub fn path(self) -> String {
        self.0.path()
    }
}

impl Findings {
    /// Reports a field's value, or its absence. The line that wrote it is found for you.
    pub fn add(&mut self, field: Field<'_>, message: impl Into<String>) -> Finding<'_> {
        let finding = finding::Finding::new(self.code, field.0, message);
        Finding(self.found.push_mut(finding.about(&kube::Object::new(field.0.root()))))
    }
}

impl Finding<'_> {
    /// Says what to do about it.
    pub fn help(self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a remark.
    pub fn note(self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({})", Code::Custom(self.code))
    }
}

/// Leaves the content out, since it may hold secrets.
impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object({})", self.object.id())
    }
}

/// Leaves the value out, since it may be a secret.
impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Field({})", self.path())
    }
}
