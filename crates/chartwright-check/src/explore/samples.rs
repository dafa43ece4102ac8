//! A value that Kubernetes accepts, for any of its types.

use std::sync::LazyLock;

use chartwright::Tree;
use chartwright::internal::{TreeData, TreeInternals};
use chartwright_kube::schema::{Form, Type};
use chartwright_yaml::{Document, TreeOptions};

use super::trees::map_of;

/// Stands in the table for a name that no other value has.
const PLACEHOLDER: &str = "TEXT";
/// The required members of a CRD's struct could go on for ever.
const DEEPEST: usize = 5;

static TABLE: LazyLock<Tree> = LazyLock::new(|| {
    let document = Document::parse(include_str!("samples.yaml"));
    let tree = document.and_then(|it| it.root().to_tree(TreeOptions::new().keep_integers()));
    tree.expect("the table of samples is YAML")
});

/// A field of a manifest, whether or not it is written.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub expected: Type<'a>,
    /// The name of the nearest struct around it, and the key in that struct.
    pub owner: &'static str,
    pub key: &'a str,
}

impl<'a> Slot<'a> {
    pub fn root(expected: Type<'a>) -> Slot<'a> {
        Slot { expected, owner: "", key: "" }
    }

    /// An item, an entry or a member.
    pub fn child(self, key: &'a str) -> Option<Slot<'a>> {
        let expected = self.expected.child(key)?;
        Some(match self.expected.form() {
            Form::List(_) => Slot { expected, ..self },
            Form::Map(inner) if matches!(inner.form(), Form::String) => Slot::root(expected),
            // Resources are named in lower case, so such a key is misplaced.
            Form::Map(inner)
                if matches!(inner.form(), Form::Quantity) && key.contains(char::is_uppercase) =>
            {
                return None;
            }
            _ => Slot { expected, owner: self.struct_name(), key },
        })
    }

    fn struct_name(self) -> &'static str {
        match (self.expected, self.expected.form()) {
            (Type::Builtin(shape), Form::Struct) => shape.name(),
            _ => "",
        }
    }

    /// A value for this field, with `text` for any free name, and without the keys that are `written`.
    pub fn sample(self, text: &str, written: &[&str]) -> Option<Tree> {
        self.sample_to(DEEPEST, text, written)
    }

    fn sample_to(self, depth: usize, text: &str, written: &[&str]) -> Option<Tree> {
        let inner = |key| self.child(key)?.sample_to(depth.checked_sub(1)?, text, &[]);
        let entries = |keys: [&str; 2], value: Tree| map_of(keys.map(|key| (key, value.clone())));
        Some(match self.expected.form() {
            Form::Any | Form::Lenient(_) => return None,
            Form::List(_) => vec![inner("")?].into(),
            Form::Map(value) if matches!(value.form(), Form::Quantity) => {
                map_of([("cpu", "100m".into()), ("memory", "128Mi".into())])
            }
            Form::Map(_) => entries([text, &format!("{text}-too")], inner("")?),
            Form::Struct => {
                let is_free = |key: &str| !written.contains(&key);
                let known =
                    TABLE.get("structs").and_then(|it| it.get(self.struct_name())?.as_map());
                let known = known.into_iter().flatten().filter(|(key, _)| is_free(key));
                let mut members: Vec<_> =
                    known.map(|(key, value)| (key.as_str(), with_text(value, text))).collect();
                if members.is_empty() {
                    let keys = self.likely_members().into_iter().filter(|key| is_free(key));
                    members.extend(keys.filter_map(|key| Some((key, inner(key)?))));
                }
                return (!members.is_empty()).then(|| map_of(members));
            }
            form => self.listed(text).unwrap_or_else(|| match form {
                Form::Bool => true.into(),
                Form::Base64 => "ZXhhbXBsZQ==".into(),
                Form::Time => "2026-01-31T12:00:00Z".into(),
                Form::Quantity => "1Gi".into(),
                Form::String => text.into(),
                _ => 1.into(),
            }),
        })
    }

    /// The required members of a struct that the table lacks, or else one that can do no harm.
    fn likely_members(self) -> Vec<&'a str> {
        if let Type::Custom(schema) = self.expected
            && !schema.get("required").is_empty()
        {
            return schema.get("required").strings().collect();
        }
        let members = self.expected.members().into_iter();
        let risk = |member: Type<'_>| match member.form() {
            Form::Int32 | Form::Int64 | Form::IntOrString => 0,
            Form::Bool => 1,
            Form::String => 2,
            _ => 3,
        };
        members.min_by_key(|(_, member)| risk(*member)).map(|(key, _)| key).into_iter().collect()
    }

    fn listed(self, text: &str) -> Option<Tree> {
        if let Type::Custom(schema) = self.expected {
            return schema.get("enum").strings().find(|it| !it.is_empty()).map(Tree::from);
        }
        let fields = TABLE.get("fields")?;
        let choices =
            fields.get(&format!("{}.{}", self.owner, self.key)).or(fields.get(self.key))?;
        Some(with_text(choices.as_list()?.first()?, text))
    }
}

/// What else Kubernetes allows where it allows `word`, if that is only one kind of place.
pub(super) fn peers_of(word: &Tree) -> Vec<Tree> {
    let fields = TABLE.get("fields").and_then(Tree::as_map).into_iter().flatten();
    let mut lists =
        fields.filter_map(|(_, it)| it.as_list()).filter(|it| it.len() > 1 && it.contains(word));
    let first = lists.next().unwrap_or_default();
    if lists.all(|list| list == first) { first.to_vec() } else { Vec::new() }
}

fn with_text(sample: &Tree, text: &str) -> Tree {
    match &sample.data {
        TreeData::Map(map) => map_of(map.iter().map(|(key, value)| (key, with_text(value, text)))),
        _ => sample.as_str().map_or(sample.clone(), |it| it.replace(PLACEHOLDER, text).into()),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use chartwright_kube::Content;
    use chartwright_kube::schema::{MINORS, Resource};

    use super::*;
    use crate::explore::trees::json;

    #[test]
    fn every_struct_in_the_table_decodes_as_its_type() {
        let mut types = HashMap::new();
        for minor in [*MINORS.end(), *MINORS.start()] {
            let served = Resource::all().filter(|it| it.served.contains(minor));
            let mut pending: Vec<_> = served.map(|it| Type::Builtin(it.shape(minor))).collect();
            let mut seen = Vec::new();
            while let Some(next) = pending.pop() {
                match (next, next.form()) {
                    (_, Form::List(inner) | Form::Map(inner)) => pending.push(inner),
                    (Type::Builtin(shape), Form::Struct) => {
                        let members = next.members();
                        let keys: Vec<_> = members.iter().map(|member| member.0).collect();
                        if !seen.contains(&(shape.name(), keys.clone())) {
                            seen.push((shape.name(), keys));
                            types.entry(shape.name()).or_insert_with(Vec::new).push(shape);
                            pending.extend(members.iter().map(|member| member.1));
                        }
                    }
                    _ => {}
                }
            }
        }
        for (name, sample) in TABLE.get("structs").and_then(Tree::as_map).unwrap() {
            let text = json(sample);
            let content = Content::read(0, &text).unwrap();
            let root = content.objects()[0].root;
            let mut shapes = types.get(name.as_str()).into_iter().flatten();
            assert!(
                shapes.any(|it| chartwright_kube::decode::faults(root, Type::Builtin(*it)).is_empty()),
                "{name}"
            );
        }
    }
}
