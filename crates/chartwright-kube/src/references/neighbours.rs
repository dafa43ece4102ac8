//! The objects that other releases install in the same cluster, for links that leave a release
//! and for admission.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::index::{Index, Selection, is_service};
use super::table::{Selects, is_cluster_wide, pod_template};
use super::{MOST_EXPLAINED, hosts};
use crate::object::Object;
use crate::object_set::{ObjectSet, Text};
use crate::schema::Resource;

/// Where a custom resource names the Secret that its operator makes.
const ORDERED_SECRETS: [&str; 3] = ["spec.secretName", "spec.target.name", "spec.secret.name"];
/// This many matches are enough to judge a selector.
const MOST_MATCHES: usize = 8;

/// Objects by the ways in which others find them. Texts are kept unparsed, since few are needed.
#[derive(Default)]
pub struct Neighbours {
    texts: Vec<Neighbour>,
    /// The positions in `texts`.
    by_key: HashMap<Key, Vec<usize>>,
}

/// One text of a release, with what it can be found by.
pub struct Neighbour {
    owner: Arc<str>,
    name: Box<str>,
    text: Box<str>,
    namespace: Box<str>,
    keys: Vec<Key>,
    /// Once admission has asked for it: most releases need the same few.
    parsed: OnceLock<Text>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// A kind, a namespace and a name.
    Object(String, String, String),
    /// A kind and a namespace, which is empty if the object may have none.
    Kind(String, String),
    /// A namespace and a name, from which an operator may build those of other objects.
    Operated(String, String),
    /// A label of a Service or of pods, in a namespace or, if that is empty, in any.
    Label { of_service: bool, namespace: String, key: String, value: String },
}

impl Neighbour {
    /// A text that `owner` installs. `namespace` is for its objects that name none.
    pub fn new(owner: Arc<str>, text: &Text, namespace: &str) -> Neighbour {
        let mut keys = Vec::new();
        for object in text.objects().iter().filter(|it| !declares_releases(it)) {
            keys.extend(keys_of(object, object.namespace.unwrap_or(namespace)));
        }
        let (name, text) = (text.name().into(), text.as_str().into());
        Neighbour { owner, name, text, namespace: namespace.into(), keys, parsed: OnceLock::new() }
    }

    fn parse(&self) -> Text {
        Text::shared(&self.name, self.text.to_string()).in_namespace(&self.namespace)
    }
}

impl Neighbours {
    /// Makes the objects of a text known.
    pub fn add(&mut self, mut neighbour: Neighbour) {
        for key in std::mem::take(&mut neighbour.keys) {
            self.by_key.entry(key).or_default().push(self.texts.len());
        }
        self.texts.push(neighbour);
    }

    /// The texts of other owners that have what `objects` refer to and lack.
    pub fn needed_by(&self, owner: &str, objects: &ObjectSet) -> Vec<Text> {
        let index = Index::new(objects, Vec::new(), &Default::default(), Vec::new());
        let references = index.references.iter();
        let references = references.map(|it| (it.kind, index.namespace_of(it), it.name.text()));
        let absent = references.filter(|it| index.get(it.0, it.1, it.2).is_none());
        let mut keys = Vec::from_iter(absent.flat_map(|it| keys_for_name(it.0, it.1, it.2)));
        for (namespace, name) in hosts::absent_services(&index) {
            keys.extend(keys_for_name("Service", &namespace, &name));
        }
        let of_others = |key: &Key| self.of_others(owner, key);
        let mut needed = BTreeSet::from_iter(keys.iter().flat_map(|it| of_others(it).next()));
        let unmatched = index.selections.iter().filter(|it| it.matched.is_empty());
        for selection in unmatched.take(MOST_EXPLAINED) {
            let namespaces = Vec::from_iter(selection.selector.namespaces.iter().map(|it| it.1));
            for namespace in if namespaces.is_empty() { vec![""] } else { namespaces } {
                let keys = self.rarest_label(selection, namespace);
                needed.extend(keys.iter().flat_map(&of_others).take(MOST_MATCHES));
            }
        }
        needed.into_iter().map(|at| self.texts[at].parse()).collect()
    }

    /// The positions of the texts of other owners that have this object.
    pub(crate) fn named(&self, owner: &str, kind: &str, namespace: &str, name: &str) -> Vec<usize> {
        self.of_others(owner, &Key::object(kind, namespace, name)).collect()
    }

    /// The same for all objects of a kind. `namespace` is empty for a kind that has none.
    pub(crate) fn of_kind(&self, owner: &str, kind: &str, namespace: &str) -> Vec<usize> {
        self.of_others(owner, &Key::Kind(kind.into(), namespace.into())).collect()
    }

    /// The text at a position.
    pub(crate) fn parsed(&self, position: usize) -> &Text {
        let neighbour = &self.texts[position];
        neighbour.parsed.get_or_init(|| neighbour.parse())
    }

    fn of_others<'s>(&'s self, owner: &'s str, key: &Key) -> impl Iterator<Item = usize> + use<'s> {
        let positions = self.by_key.get(key).into_iter().flatten().copied();
        positions.filter(move |&at| *self.texts[at].owner != *owner)
    }

    /// The values of the selector's term that the fewest texts meet.
    fn rarest_label(&self, selection: &Selection<'_>, namespace: &str) -> Vec<Key> {
        let of_service = selection.selects == Selects::Services;
        let terms = selection.selector.terms.iter().filter(|it| it.requirement.operator == "In");
        let terms = terms.map(|term| {
            let key = |value| Key::label(of_service, namespace, term.requirement.key, value);
            Vec::from_iter(term.values.iter().map(|value| key(value.text())))
        });
        let count = |key: &Key| self.by_key.get(key).map_or(0, Vec::len);
        terms.min_by_key(|keys| keys.iter().map(count).sum::<usize>()).unwrap_or_default()
    }
}

impl Key {
    fn object(kind: &str, namespace: &str, name: &str) -> Key {
        let namespace = if is_cluster_wide(kind) { "" } else { namespace };
        Key::Object(kind.into(), namespace.into(), name.into())
    }

    fn label(of_service: bool, namespace: &str, key: &str, value: &str) -> Key {
        Key::Label { of_service, namespace: namespace.into(), key: key.into(), value: value.into() }
    }
}

/// Such an object is named like its release, whose objects are known.
fn declares_releases(object: &Object<'_>) -> bool {
    object.group().ends_with(".toolkit.fluxcd.io")
        || object.group() == "argoproj.io" && object.kind.starts_with("App")
}

fn keys_of(object: &Object<'_>, namespace: &str) -> Vec<Key> {
    let builtin = Resource::find(object.api_version, object.kind);
    let namespace = if builtin.is_some_and(|it| !it.namespaced) { "" } else { namespace };
    let of_kind = |namespace: &str| Key::Kind(object.kind.into(), namespace.into());
    let mut keys = vec![Key::object(object.kind, namespace, object.name), of_kind(namespace)];
    if builtin.is_none() {
        keys.extend(object.namespace.is_none().then(|| of_kind("")));
        let secrets = ORDERED_SECRETS.iter().filter_map(|path| object.root.at(path).non_empty());
        keys.extend(secrets.map(|name| Key::object("Secret", namespace, name)));
        keys.push(Key::Operated(namespace.into(), object.name.into()));
    }
    let of_service = is_service(object);
    let holder = if of_service { Some(object.root) } else { pod_template(object) };
    for (key, value) in holder.into_iter().flat_map(|it| it.at("metadata.labels").entries()) {
        keys.extend([namespace, ""].map(|it| Key::label(of_service, it, key, value.text())));
    }
    keys
}

/// The object itself, or a custom resource whose name starts its name.
fn keys_for_name(kind: &str, namespace: &str, name: &str) -> Vec<Key> {
    let ends = name.match_indices('-').map(|(at, _)| at).take(MOST_MATCHES).chain([name.len()]);
    let operated = ends.map(|end| Key::Operated(namespace.into(), name[..end].into()));
    operated.chain([Key::object(kind, namespace, name)]).collect()
}

/// Only a count: the texts may hold secrets.
impl fmt::Debug for Neighbours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Neighbours({} texts)", self.texts.len())
    }
}
