//! Asking a value for a key or for its items, and giving it away.

use foldhash::HashSet;

use super::expressions::Argument;
use super::value::{Atom, List, Map, Value};
use super::{ANY_TEXT, Walk};
use crate::language::docs;
use crate::language::index::documents::DEEPEST;
use crate::language::index::{KeyMention, Owner, Role, Span, Use};
use crate::language::syntax::outline::ANY;

/// A loop over a longer list is walked once for all its items.
const MOST_ITERATIONS: usize = 12;

impl Walk<'_> {
    /// The entry of `owner` whose key is written at `span`.
    pub(super) fn field(&mut self, owner: &Value, key: &str, span: Span, role: Role) -> Value {
        self.spend(owner.atoms().count());
        owner.atoms().map(|atom| self.field_of(atom, key, span, role)).collect()
    }

    fn field_of(&mut self, owner: Atom, key: &str, span: Span, role: Role) -> Value {
        if self.cursor.is_some_and(|(file, at)| span.touches(file, at)) && role == Role::Uses {
            self.note_owner(owner);
        }
        match owner {
            Atom::Path(path) if self.facts.paths.sections.contains(&path) && key == "AsMap" => {
                owner.into()
            }
            Atom::Path(path) if self.facts.paths[path].len() < DEEPEST => {
                let path = self.facts.paths.key(path, key);
                // What mending has added is written nowhere.
                if span.start < span.end {
                    self.facts.keys.insert(KeyMention { span, path, role });
                }
                Atom::Path(path).into()
            }
            Atom::Map(number) => {
                let map = &self.store.maps[number];
                let written = [key, ANY_TEXT].into_iter().filter_map(|it| map.entries.get(it));
                let (written, merged) = (Value::from_iter(written.cloned()), map.merged.clone());
                if map.entries.contains_key(key) {
                    self.facts.foreign_keys.insert(span);
                    self.facts.objects.extend(docs::field("", key).map(|it| (span, it.name)));
                }
                written.or(&self.field(&merged, key, span, role))
            }
            Atom::Object(name) => docs::field(name, key).map_or(Atom::Unknown.into(), |it| {
                self.facts.objects.insert(span, it.name);
                Atom::Object(if it.name == "Files.Glob" { "Files" } else { it.name }).into()
            }),
            Atom::Unknown if docs::field("", key).is_some() => {
                let contexts = self.context.atoms().filter_map(|it| match it {
                    Atom::Map(number) => self.store.maps[number].entries.get(key).cloned(),
                    _ => None,
                });
                contexts.collect()
            }
            Atom::List(_) => self.items(&owner.into(), Use::Keys, span),
            Atom::Unknown => {
                self.facts.foreign_keys.insert(span);
                owner.into()
            }
            _ => Value::default(),
        }
    }

    fn note_owner(&mut self, owner: Atom) {
        match owner {
            Atom::Path(path) => self.facts.owners.extend([Owner::Value(path)]),
            Atom::Object(name) => self.facts.owners.extend([Owner::Object(name)]),
            Atom::Map(number) => {
                let keys =
                    self.store.maps[number].entries.keys().filter(|it| !it.contains(ANY_TEXT));
                self.facts.owners.extend(keys.cloned().map(Owner::MapWith));
            }
            _ => {}
        }
    }

    /// What `index` gives for a key, which may be computed.
    pub(super) fn entry(&mut self, owner: &Value, key: &Argument) -> Value {
        let role = if key.is_literal { Role::Uses } else { Role::UsesIndirectly };
        let entry = |atom| match atom {
            Atom::Text(number) if !self.store.spelling(atom).contains(ANY_TEXT) => {
                let (text, span) = self.store.texts[number].clone();
                self.field(owner, &text, span.unwrap_or(key.span), role)
            }
            Atom::Number(position) => self.item_at(owner, position, key.span),
            _ => self.items(owner, Use::ComputedKey, key.span),
        };
        key.value.atoms().map(entry).collect()
    }

    pub(super) fn item_at(&mut self, owner: &Value, position: usize, span: Span) -> Value {
        let item = |atom| {
            if let Atom::List(number) = atom
                && let List::Written(items) = &self.store.lists[number]
            {
                return items.get(position).cloned().unwrap_or_default();
            }
            self.items(&atom.into(), Use::Keys, span)
        };
        owner.atoms().map(item).collect()
    }

    /// Any item of a list, or any entry of a map.
    pub(super) fn items(&mut self, owner: &Value, usage: Use, span: Span) -> Value {
        self.spend(owner.atoms().count());
        let items = |atom| match atom {
            Atom::Path(path) if self.facts.paths[path].len() < DEEPEST => {
                self.facts.uses.insert((path, usage, span));
                Atom::Path(self.facts.paths.child(path, ANY)).into()
            }
            Atom::Map(number) => {
                let Map { entries, merged } = self.store.maps[number].clone();
                self.spend(entries.len());
                entries.into_values().chain([self.items(&merged, usage, span)]).collect()
            }
            Atom::List(number) => match &self.store.lists[number] {
                List::Written(items) => items.iter().cloned().collect(),
                List::Of(item) => item.clone(),
            },
            _ => Value::from(Atom::Unknown),
        };
        owner.atoms().map(items).collect()
    }

    /// Each way that a `range` may go, as the keys and the items of its iterations.
    pub(super) fn iterations(&mut self, over: &Value, span: Span) -> Vec<Vec<(Value, Value)>> {
        let (mut runs, mut others) = (Vec::new(), Vec::new());
        for atom in over.atoms() {
            let list =
                if let Atom::List(number) = atom { self.store.lists.get(number) } else { None };
            match list {
                Some(List::Written(items)) if items.len() <= MOST_ITERATIONS => {
                    let numbered = |(position, item): (usize, &Value)| {
                        (Atom::Number(position).into(), item.clone())
                    };
                    runs.extend(
                        (!items.is_empty())
                            .then(|| items.iter().enumerate().map(numbered).collect()),
                    );
                }
                _ => others.push(atom),
            }
        }
        if runs.is_empty() || !others.is_empty() {
            let item = self.items(&others.into_iter().collect(), Use::Keys, span);
            runs.push(vec![(self.store.any_text(), item)]);
        }
        runs
    }

    /// Notes that all of a value is used in a way that is not followed.
    pub(super) fn use_whole(&mut self, value: &Value, span: Span) {
        self.give_away(value, span, true);
    }

    /// The same for the argument of a template, which does not print a context that it is given.
    pub(super) fn pass_on(&mut self, value: &Value, span: Span) {
        self.give_away(value, span, false);
    }

    fn give_away(&mut self, value: &Value, span: Span, with_contexts: bool) {
        let (mut pending, mut seen) = (Vec::from_iter(value.atoms()), HashSet::default());
        while let Some(atom) = pending.pop().filter(|_| self.spend(1)) {
            match atom {
                Atom::Path(path) => _ = self.facts.uses.insert((path, Use::Whole, span)),
                Atom::Map(number) if seen.insert(atom) => {
                    let map = &self.store.maps[number];
                    let inner = map.entries.values().chain([&map.merged]).flat_map(Value::atoms);
                    pending.extend(inner.filter(|_| with_contexts || !map.is_context()));
                }
                Atom::List(_) if seen.insert(atom) => {
                    pending.extend(self.items(&atom.into(), Use::Keys, span).atoms());
                }
                _ => {}
            }
        }
    }

    /// The text that printing a value gives.
    pub(super) fn stringify(&mut self, value: &Value, span: Span) -> Value {
        self.use_whole(value, span);
        let printed =
            |atom| if let Atom::Path(path) = atom { Some(Atom::Printed(path)) } else { None };
        let text = |atom| match atom {
            Atom::Text(_) | Atom::Printed(_) => atom.into(),
            Atom::Path(path) => Atom::Printed(path).into(),
            Atom::Map(number) => {
                let merged = self.store.maps[number].merged.atoms().filter_map(printed);
                merged.chain(self.store.any_text().atoms()).collect()
            }
            _ => self.store.any_text(),
        };
        value.atoms().map(text).collect()
    }
}
