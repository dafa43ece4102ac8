//! Texts that are parsed once, and the objects in them.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use chartwright_template::threads;
use self_cell::self_cell;

use crate::content::{self, Content};
use crate::encoding::{self, NotText};
use crate::finding::{Finding, Span};
use crate::object::Object;
use crate::reason::Reason;

type Parse<'a> = Result<Content<'a>, chartwright_yaml::Error>;

self_cell!(
    struct Parsed {
        owner: String,
        #[covariant]
        dependent: Parse,
    }
);

/// A YAML or JSON text, parsed. It is cheap to clone, so that many sets can share it.
#[derive(Clone)]
pub struct Text {
    number: usize,
    name: Arc<str>,
    parsed: Arc<Parsed>,
    /// The offset of the first bytes that were not UTF-8.
    not_text_at: Option<usize>,
    /// The namespace of its objects that name none, if that is not their set's.
    namespace: Option<Arc<str>>,
}

impl Text {
    /// `number` is the `input` of every span into the text.
    pub fn parse(number: usize, name: &str, text: String) -> Text {
        let parsed = Parsed::new(text, |text| Content::read(number, text));
        Text {
            number,
            name: name.into(),
            parsed: Arc::new(parsed),
            not_text_at: None,
            namespace: None,
        }
    }

    /// A text that may join those of any check: it gets a number that no other has.
    pub fn shared(name: &str, text: String) -> Text {
        static NEXT: AtomicUsize = AtomicUsize::new(3 << 30);
        Text::parse(NEXT.fetch_add(1, Ordering::Relaxed), name, text)
    }

    /// Puts its objects that name no namespace in this one.
    pub(crate) fn in_namespace(self, namespace: &str) -> Text {
        Text { namespace: Some(namespace.into()), ..self }
    }

    /// As [`parse`](Self::parse), for a file as it was saved. Bytes that are no text are a syntax error.
    pub fn decode(number: usize, name: &str, bytes: &[u8]) -> Text {
        match encoding::decode(bytes) {
            Ok(text) => Text::parse(number, name, text.into_owned()),
            Err(NotText { lossy, offset }) => {
                Text { not_text_at: Some(offset), ..Text::parse(number, name, lossy) }
            }
        }
    }

    /// Decodes and parses each name and file, and numbers them from `first`.
    pub fn decode_all(first: usize, files: &[(&str, &[u8])]) -> Vec<Text> {
        let size = files.iter().map(|(_, bytes)| bytes.len()).sum();
        threads::map(files.len(), size, |at| Text::decode(first + at, files[at].0, files[at].1))
    }

    /// Parses each name and text, and numbers them from `first`.
    pub fn parse_all(first: usize, texts: &[(&str, &str)]) -> Vec<Text> {
        let size = texts.iter().map(|(_, text)| text.len()).sum();
        let parse = |at: usize| Text::parse(first + at, texts[at].0, texts[at].1.to_owned());
        threads::map(texts.len(), size, parse)
    }

    /// The same text under another name.
    pub(crate) fn named(&self, name: &str) -> Text {
        Text { name: name.into(), ..self.clone() }
    }

    pub(crate) fn content(&self) -> Result<&Content<'_>, &chartwright_yaml::Error> {
        self.parsed.borrow_dependent().as_ref()
    }

    /// The `input` of every span into it.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether it parses.
    pub fn is_yaml(&self) -> bool {
        self.parsed.borrow_dependent().is_ok()
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text as it was given.
    pub fn as_str(&self) -> &str {
        self.parsed.borrow_owner()
    }

    /// Its objects. There are none if it is not YAML.
    pub fn objects(&self) -> Vec<Object<'_>> {
        let content = self.parsed.borrow_dependent().as_ref();
        let mut objects = content.map(Content::objects).unwrap_or_default();
        for object in &mut objects {
            object.namespace = object.namespace.or(self.namespace.as_deref());
        }
        objects
    }

    /// Every key of every map in it, found much sooner than by a walk through the fields.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.content().into_iter().flat_map(Content::keys)
    }

    /// The finding that says why it is not YAML.
    pub fn syntax_error(&self) -> Option<Finding> {
        if let Some(offset) = self.not_text_at {
            let finding = Finding::general(Reason::InvalidYaml, NotText::MESSAGE);
            let span = Some(Span::new(self.number, offset..offset + '\u{fffd}'.len_utf8()));
            return Some(Finding { span, confidential: true, ..finding.help(NotText::HELP) });
        }
        let error = self.parsed.borrow_dependent().as_ref().err()?;
        Some(content::unreadable(self.number, self.as_str(), error))
    }

    /// The first repeated key of each object, for a text whose objects are used and not validated.
    pub fn repeated_keys(&self) -> Vec<Finding> {
        self.parsed.borrow_dependent().as_ref().map(Content::first_repeats).unwrap_or_default()
    }
}

/// Only the name: a text may hold secrets.
impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Text({:?})", self.name)
    }
}

type Objects<'a> = Vec<Object<'a>>;

self_cell!(
    struct Listed {
        owner: Vec<Text>,
        #[covariant]
        dependent: Objects,
    }
);

/// Objects that are installed together. It owns their texts, and is cheap to clone.
#[derive(Clone)]
pub struct ObjectSet(Arc<Inner>);

struct Inner {
    listed: Listed,
    namespace: String,
    /// The positions of the objects of each name, whatever their kind and namespace.
    by_name: OnceLock<HashMap<String, Vec<usize>>>,
}

impl ObjectSet {
    /// The objects in `texts`, of which those that name no namespace go to `namespace`.
    pub fn new(texts: Vec<Text>, namespace: &str) -> ObjectSet {
        let listed = Listed::new(texts, |texts| texts.iter().flat_map(Text::objects).collect());
        ObjectSet(Arc::new(Inner { listed, namespace: namespace.into(), by_name: OnceLock::new() }))
    }

    /// The texts, in the order given.
    pub fn texts(&self) -> &[Text] {
        self.0.listed.borrow_owner()
    }

    /// Every object, in the order written.
    pub fn all(&self) -> &[Object<'_>] {
        self.0.listed.borrow_dependent()
    }

    /// The namespace of the objects that name none.
    pub fn namespace(&self) -> &str {
        &self.0.namespace
    }

    /// The namespace that an object of a namespaced kind is created in.
    pub fn namespace_of<'a>(&'a self, object: &Object<'a>) -> &'a str {
        object.namespace.unwrap_or(self.namespace())
    }

    /// The objects of one group, kind and name, in any namespace.
    pub fn named(&self, group: &str, kind: &str, name: &str) -> impl Iterator<Item = &Object<'_>> {
        let by_name = self.0.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            for (position, object) in self.all().iter().enumerate() {
                by_name.entry(object.name.to_owned()).or_default().push(position);
            }
            by_name
        });
        let same_name = by_name.get(name).into_iter().flatten().map(|&at| &self.all()[at]);
        same_name.filter(move |object| object.kind == kind && object.group() == group)
    }

    /// The first object of a namespaced kind that has this identity.
    pub fn get(&self, group: &str, kind: &str, namespace: &str, name: &str) -> Option<&Object<'_>> {
        self.named(group, kind, name).find(|object| self.namespace_of(object) == namespace)
    }
}

impl fmt::Debug for ObjectSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.all().iter().map(Object::id)).finish()
    }
}

#[test]
fn objects_are_found_by_their_identity() {
    let yaml = "apiVersion: v1\nkind: Service\nmetadata: {name: a, namespace: other}\n---\n\
        apiVersion: v1\nkind: Service\nmetadata: {name: a}\n---\n\
        apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}";
    let set = ObjectSet::new(Text::parse_all(7, &[("a.yaml", yaml), ("b.yaml", "a: [")]), "dev");
    assert_eq!(set.named("", "Service", "a").count(), 2);
    assert_eq!(set.get("", "Service", "dev", "a").unwrap().namespace, None);
    assert!(set.get("apps", "Deployment", "other", "a").is_none());
    assert_eq!(set.texts()[1].syntax_error().unwrap().span.unwrap().input, 8);
}
