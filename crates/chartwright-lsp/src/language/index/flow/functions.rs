//! What functions do with maps, lists and names. Any other uses all of its arguments.

use super::expressions::Argument;
use super::value::{Atom, List, Map, Value};
use super::{ANY_TEXT, Frame, Walk};
use crate::language::index::{Span, Use};

impl<'i> Walk<'i> {
    /// `span` is that of the function's name.
    pub(super) fn call(
        &mut self,
        frame: &Frame<'i>,
        span: Span,
        name: &str,
        arguments: &[Argument],
    ) -> Value {
        let any_of =
            |arguments: &[Argument]| Value::from_iter(arguments.iter().map(|it| it.value.clone()));
        let name = match name.strip_prefix("must") {
            Some(rest) if rest.starts_with(|it: char| it.is_ascii_uppercase()) => {
                rest[..1].to_ascii_lowercase() + &rest[1..]
            }
            _ => name.to_owned(),
        };
        let name = name.as_str();
        if let Some(value) = self.call_on_map(frame, span, name, arguments) {
            return value;
        }
        if let Some(value) = self.call_on_list(span, name, arguments) {
            return value;
        }
        match (name, arguments) {
            ("include", [name, rest @ ..]) => self.include(frame, name, &any_of(rest)),
            ("tpl", [text, dot]) => self.tpl(&text.value, &dot.value, span),
            ("default" | "coalesce" | "or", _) => any_of(arguments),
            ("ternary", [one, other, ..]) => one.value.or(&other.value),
            ("and" | "required", [.., last]) => last.value.clone(),
            ("not" | "empty" | "len" | "all" | "any" | "eq" | "ne" | "kindIs" | "kindOf", _)
            | ("typeIs" | "typeIsLike" | "typeOf", _) => self.store.any_text(),
            ("toYaml" | "toYamlPretty" | "toJson" | "toString" | "trim", [text])
            | ("indent" | "nindent", [_, text]) => self.stringify(&text.value, span),
            ("fromYaml" | "fromJson" | "fromYamlArray" | "fromJsonArray", [text]) => {
                let read = |atom| {
                    if let Atom::Printed(path) = atom { Atom::Path(path) } else { Atom::Unknown }
                };
                let value = text.value.atoms().map(read).collect();
                self.copy(frame, span, &value)
            }
            ("print", _) => arguments.iter().fold(Value::default(), |text, it| {
                let next = self.stringify(&it.value, span);
                self.store.concatenate(&text, &next)
            }),
            ("printf", [format, rest @ ..]) => {
                let texts = Vec::from_iter(rest.iter().map(|it| self.stringify(&it.value, span)));
                let formats = format.value.atoms().map(|it| self.store.spelling(it).to_owned());
                Vec::from_iter(formats).iter().map(|it| self.store.format(it, &texts)).collect()
            }
            _ => {
                self.use_whole(&any_of(arguments), span);
                self.store.any_text().or(&Atom::Unknown.into())
            }
        }
    }

    fn call_on_map(
        &mut self,
        frame: &Frame<'i>,
        span: Span,
        name: &str,
        arguments: &[Argument],
    ) -> Option<Value> {
        Some(match (name, arguments) {
            ("dict", _) => {
                let mut map = Map::default();
                for [key, value] in arguments.as_chunks().0 {
                    self.keys(key).iter().for_each(|key| map.add(key, &value.value));
                }
                // An empty one is there to be filled, by each walk in its own way.
                self.store.map_at(span, if arguments.is_empty() { frame.number } else { 0 }, map)
            }
            ("index" | "get", [map, keys @ ..]) => self.descend(map, keys),
            ("dig", [keys @ .., fallback, map]) => self.descend(map, keys).or(&fallback.value),
            ("hasKey", [map, key]) => {
                self.entry(&map.value, key);
                self.store.any_text()
            }
            ("pluck", [key, maps @ ..]) => {
                let found = maps.iter().map(|it| self.entry(&it.value, key)).collect();
                self.store.list(List::Of(found))
            }
            ("pick" | "omit" | "unset", [map, keys @ ..]) => {
                keys.iter().for_each(|key| _ = self.entry(&map.value, key));
                self.copy(frame, span, &map.value)
            }
            ("deepCopy", [map]) => self.copy(frame, span, &map.value),
            ("keys", _) => {
                arguments.iter().for_each(|it| _ = self.items(&it.value, Use::Keys, span));
                let key = self.store.any_text();
                self.store.list(List::Of(key))
            }
            ("set", [map, key, value]) => {
                let mut added = Map::default();
                self.keys(key).iter().for_each(|key| added.add(key, &value.value));
                for atom in map.value.atoms() {
                    match atom {
                        Atom::Map(number) => self.merge(number, &added),
                        _ => self.pass_on(&value.value, span),
                    }
                }
                self.entry(&map.value, key);
                map.value.clone()
            }
            ("merge" | "mergeOverwrite", [map, others @ ..]) => {
                let others = Value::from_iter(others.iter().map(|it| it.value.clone()));
                let added = self.as_map(&others);
                for atom in map.value.atoms() {
                    match atom {
                        Atom::Map(number) => self.merge(number, &added),
                        // From here on, one value's keys are read through the other.
                        _ => self.pass_on(&others.or(&atom.into()), span),
                    }
                }
                let is_followed = map.value.atoms().all(|it| matches!(it, Atom::Map(_)));
                if is_followed && !map.value.is_nil() {
                    map.value.clone()
                } else {
                    map.value.or(&others)
                }
            }
            _ => return None,
        })
    }

    fn call_on_list(&mut self, span: Span, name: &str, arguments: &[Argument]) -> Option<Value> {
        let items = |this: &mut Self, list: &Argument| this.items(&list.value, Use::Keys, span);
        let item = match (name, arguments) {
            ("list" | "tuple", _) => {
                let items = arguments.iter().map(|it| it.value.clone()).collect();
                return Some(self.store.list(List::Written(items)));
            }
            // A loop takes the map that `split` makes in the order of its parts.
            ("splitList" | "split", [separator, text]) => {
                let mut spellings = separator.value.atoms().map(|it| self.store.spelling(it));
                let separator = spellings.next().filter(|_| spellings.next().is_none());
                let separator = separator.unwrap_or(ANY_TEXT).to_owned();
                return Some(
                    text.value.atoms().map(|it| self.store.split(it, &separator)).collect(),
                );
            }
            ("first", [list]) => return Some(self.item_at(&list.value, 0, span)),
            ("last", [list]) => return Some(items(self, list)),
            ("append" | "push" | "prepend", [list, item]) => items(self, list).or(&item.value),
            ("concat", _) => arguments.iter().map(|it| items(self, it)).collect(),
            ("values" | "compact" | "uniq" | "rest" | "initial" | "reverse", [list])
            | ("sortAlpha" | "slice" | "without", [list, ..]) => items(self, list),
            _ => return None,
        };
        Some(self.store.list(List::Of(item)))
    }

    fn descend(&mut self, map: &Argument, keys: &[Argument]) -> Value {
        keys.iter().fold(map.value.clone(), |owner, key| self.entry(&owner, key))
    }

    /// The keys that an argument may be.
    fn keys(&self, key: &Argument) -> Vec<String> {
        let spellings = key.value.atoms().map(|it| self.store.spelling(it));
        spellings.map(|it| if it.contains(ANY_TEXT) { ANY_TEXT } else { it }.to_owned()).collect()
    }

    /// One map that has all that a value may have.
    fn as_map(&mut self, value: &Value) -> Map {
        let mut all = Map::default();
        for atom in value.atoms() {
            let merged = match atom {
                Atom::Map(number) => {
                    let map = &self.store.maps[number];
                    map.entries.iter().for_each(|(key, value)| all.add(key, value));
                    map.merged.clone()
                }
                Atom::Path(_) | Atom::Unknown => atom.into(),
                _ => continue,
            };
            all.merged = all.merged.or(&merged);
            self.spend(all.entries.len());
        }
        all
    }

    /// A value that can be changed without changing the first.
    fn copy(&mut self, frame: &Frame<'i>, span: Span, value: &Value) -> Value {
        let map = self.as_map(value);
        let lists = value.atoms().filter(|it| matches!(it, Atom::List(_)));
        lists.chain(self.store.map_at(span, frame.number, map).atoms()).collect()
    }

    fn merge(&mut self, into: usize, added: &Map) {
        self.spend(added.entries.len());
        let map = &mut self.store.maps[into];
        added.entries.iter().for_each(|(key, value)| map.add(key, value));
        map.merged = map.merged.or(&added.merged);
    }
}
