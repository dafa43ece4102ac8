//! Strings, as far as they may become the name of a key or of a template.

use super::value::{Atom, List, Store, Value};
use crate::language::index::Span;

/// Stands for any run of characters.
pub const ANY_TEXT: &str = "\0";
/// A longer string is no name.
const LONGEST: usize = 200;
/// A string with more spellings than this is unknown.
const MOST_SPELLINGS: usize = 16;

/// Whether a name is one of those that a pattern with [`ANY_TEXT`] stands for.
pub fn fits_pattern(name: &str, pattern: &str) -> bool {
    let Some((first, rest)) = pattern.split_once(ANY_TEXT) else { return name == pattern };
    let (middle, last) = rest.rsplit_once(ANY_TEXT).unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|it| it.strip_suffix(last));
    let mut parts = middle.split(ANY_TEXT);
    inner.and_then(|inner| parts.try_fold(inner, |rest, it| Some(rest.split_once(it)?.1))).is_some()
}

impl Store {
    pub fn text(&mut self, text: &str, span: Option<Span>) -> Value {
        let is_name = text.len() <= LONGEST && !text.contains('\n');
        let key = if is_name { (text.into(), span) } else { (ANY_TEXT.into(), None) };
        let number = self.text_numbers.entry(key).or_insert_with_key(|key| {
            self.texts.push(key.clone());
            self.texts.len() - 1
        });
        Atom::Text(*number).into()
    }

    pub fn any_text(&mut self) -> Value {
        self.text(ANY_TEXT, None)
    }

    /// What is known of the text of an atom.
    pub fn spelling(&self, atom: Atom) -> &str {
        match atom {
            Atom::Text(number) => &self.texts[number].0,
            _ => ANY_TEXT,
        }
    }

    /// One string and then another. Beside an empty one, a string stays what it is.
    pub fn concatenate(&mut self, first: &Value, second: &Value) -> Value {
        if first.is_nil() || second.is_nil() {
            return first.or(second);
        }
        if first.atoms().count() * second.atoms().count() > 4 * MOST_SPELLINGS {
            return self.any_text();
        }
        let mut all = Vec::new();
        for (one, other) in first.atoms().flat_map(|one| second.atoms().map(move |it| (one, it))) {
            all.push(match (self.spelling(one), self.spelling(other)) {
                ("", _) => other.into(),
                (_, "") => one.into(),
                (one, other) => {
                    let other = other
                        .strip_prefix(ANY_TEXT)
                        .filter(|_| one.ends_with(ANY_TEXT))
                        .unwrap_or(other);
                    self.text(&[one, other].concat(), None)
                }
            });
        }
        self.join_texts(&all.into_iter().collect(), &Value::default())
    }

    /// One string or another.
    pub fn join_texts(&mut self, one: &Value, other: &Value) -> Value {
        let (all, is_text) = (one.or(other), |it: &Atom| matches!(it, Atom::Text(_)));
        if all.atoms().filter(is_text).count() <= MOST_SPELLINGS {
            return all;
        }
        all.atoms().filter(|it| !is_text(it)).chain(self.any_text().atoms()).collect()
    }

    /// What `printf` makes of strings.
    pub fn format(&mut self, format: &str, arguments: &[Value]) -> Value {
        let (mut parts, mut arguments) = (format.split('%'), arguments.iter());
        let mut text = self.text(parts.next().unwrap_or_default(), None);
        for part in parts {
            let (Some(rest), Some(argument)) = (part.strip_prefix(['s', 'v']), arguments.next())
            else {
                let unknown = self.any_text();
                return self.concatenate(&text, &unknown);
            };
            let rest = self.text(rest, None);
            text = self.concatenate(&text, argument);
            text = self.concatenate(&text, &rest);
        }
        text
    }

    /// What `splitList` makes of a string. Each part knows where it is written.
    pub fn split(&mut self, atom: Atom, separator: &str) -> Value {
        let known = match atom {
            Atom::Text(number) if !separator.is_empty() => Some(self.texts[number].clone()),
            _ => None,
        };
        let Some((text, span)) =
            known.filter(|it| ![&it.0, separator].iter().any(|it| it.contains(ANY_TEXT)))
        else {
            let unknown = self.any_text();
            return self.list(List::Of(unknown));
        };
        let (span, mut offset) = (span.filter(|it| it.range().len() == text.len()), 0);
        let parts = Vec::from_iter(text.split(separator).map(|part| {
            let span = span
                .map(|it| Span::new(it.file, it.start + offset..it.start + offset + part.len()));
            offset += part.len() + separator.len();
            self.text(part, span)
        }));
        self.list(List::Written(parts))
    }
}
