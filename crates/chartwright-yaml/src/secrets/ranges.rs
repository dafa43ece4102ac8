//! Where the secrets stand in the text of a file.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem;

use super::outline::{self, ACTION, Entry, Role};
use super::scope::{MapKind, Scope, can_be_secret, is_secret_path, is_value_key};
use super::shapes::{self, end_of};
use super::{MASK, is_secret_name};

/// The bytes of a text that are secrets. Find them once, and quote any part of the text with them.
#[derive(Clone, Debug, Default)]
pub struct SecretRanges(Vec<Range<usize>>);

/// YAML or JSON, valid or not, with its secrets left out. Every line keeps its number.
pub fn mask_yaml(text: &str) -> String {
    SecretRanges::in_yaml(text.as_bytes()).mask(text.as_bytes(), 0..text.len())
}

impl SecretRanges {
    /// Sorts the ranges, and joins those that touch.
    pub(super) fn new(mut ranges: Vec<Range<usize>>) -> Self {
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }

    /// The secrets of YAML or JSON, which need not be valid.
    pub fn in_yaml(text: &[u8]) -> Self {
        let mut found = secret_values(text);
        found.extend(shapes::find(text));
        // Line ends, indentation and actions stay.
        let mut pieces = Vec::new();
        for range in Self::new(found).0 {
            let mut start = range.start;
            for piece in text[range].split(|byte| matches!(*byte, b'\n' | b'\r' | ACTION)) {
                if piece.iter().any(|byte| !b" \t\"'".contains(byte)) {
                    let first = start + piece.len() - piece.trim_ascii_start().len();
                    pieces.push(first..first + piece.trim_ascii().len());
                }
                start += piece.len() + 1;
            }
        }
        Self(pieces)
    }

    /// The secrets of a template for YAML. Its actions are code, and are none.
    pub fn in_template(text: &[u8]) -> Self {
        Self::in_yaml(&with_actions_as(ACTION, text))
    }

    /// The same with the actions that stand where a secret does, as in `password: {{ .Values.a }}`.
    pub fn with_actions(text: &[u8]) -> Self {
        Self::in_yaml(&with_actions_as(b'x', text))
    }

    /// The secrets of the argument of `--set` or its kin: all after the first `=`, if it sets any.
    pub fn in_flag(text: &[u8]) -> Self {
        let argument = String::from_utf8_lossy(text);
        // Another flag may give the name of the variable whose `value` this one sets.
        let is_secret = |key: &str| {
            is_secret_path(key.split('.')) || key.rsplit('.').next().is_some_and(|it| it == "value")
        };
        let sets_secret =
            argument.split(['=', ',', '"']).any(is_secret) || !shapes::find(text).is_empty();
        let first_value = end_of(text, 0, |byte| matches!(byte, b'=' | b'{')) + 1;
        Self(Vec::from_iter(sets_secret.then_some(first_value.min(text.len())..text.len())))
    }

    /// The secrets that reach into `part`.
    fn within(&self, part: Range<usize>) -> impl Iterator<Item = &Range<usize>> {
        let first = self.0.partition_point(|range| range.end <= part.start);
        self.0[first..].iter().take_while(move |range| range.start < part.end)
    }

    pub(super) fn texts<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.0.iter().filter_map(|range| Some(text.get(range.clone())?.trim_matches(['"', '\''])))
    }

    /// Whether any of these bytes is part of a secret.
    pub fn overlaps(&self, part: Range<usize>) -> bool {
        self.within(part).next().is_some()
    }

    /// A part of the text, with [`MASK`] for each secret.
    pub fn mask(&self, text: &[u8], part: Range<usize>) -> String {
        let (mut shown, mut at) = (String::new(), part.start);
        for secret in self.within(part.clone()) {
            shown += &String::from_utf8_lossy(&text[at..secret.start.max(at)]);
            shown += MASK;
            at = secret.end.min(part.end);
        }
        shown + &String::from_utf8_lossy(&text[at..part.end])
    }

    /// The same, and where the bytes `marked` of the text are in the result.
    pub fn excerpt(
        &self,
        text: &[u8],
        part: Range<usize>,
        marked: Range<usize>,
    ) -> (String, Range<usize>) {
        let shown = self.mask(text, part.clone());
        let place = |offset: usize| {
            let before = self.mask(text, part.start..offset.clamp(part.start, part.end));
            shown.ceil_char_boundary(before.len())
        };
        let secret = self.within(marked.start..marked.start + 1).next();
        let start = place(secret.map_or(marked.start, |secret| secret.start));
        let marked = start..place(marked.end).max(start);
        (shown, marked)
    }
}

/// A template with `filler` for each byte of its actions. One that is not closed ends with its line.
fn with_actions_as(filler: u8, text: &[u8]) -> Vec<u8> {
    let mut filled = text.to_vec();
    let mut starts = memmem::find_iter(text, b"{{").peekable();
    while let Some(start) = starts.next() {
        let before_next = &text[..starts.peek().copied().unwrap_or(text.len())];
        let end = match memmem::find(&before_next[start..], b"}}") {
            Some(length) => start + length + "}}".len(),
            None => end_of(before_next, start, |byte| byte == b'\n'),
        };
        filled[start..end].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = filler);
    }
    filled
}

/// What is known of an entry once those before it are read.
#[derive(Clone, Copy)]
struct Seen<'t> {
    scope: Scope,
    /// Its own key, or for an item its list's.
    key: &'t str,
    /// Whether it is a secret scalar, of which any deeper line is a part.
    is_secret_text: bool,
}

fn secret_values(text: &[u8]) -> Vec<Range<usize>> {
    let entries = outline::read(text);
    let bare = |range: &Range<usize>| {
        let text = str::from_utf8(&text[range.clone()]).unwrap_or(MASK);
        let text = text.split(" #").next().unwrap_or_default();
        text.trim_matches([' ', '\t', '"', '\'', char::from(ACTION)])
    };
    let kind = |entry: &Entry| {
        let (key, value) = (bare(&entry.key), bare(&entry.value));
        // A pair may have lost its colon or the space after it.
        let (key, value) =
            value.split_once([' ', ':']).filter(|_| key.is_empty()).unwrap_or((key, value));
        MapKind::of_entry(key, value)
    };
    let mut maps = vec![MapKind::Plain; entries.len()];
    for (parent, entry) in entries.iter().filter_map(|entry| Some((entry.parent?, entry))) {
        maps[parent] = maps[parent].max(kind(entry));
    }

    let top = Seen { scope: Scope::Public, key: "", is_secret_text: false };
    let (mut seen, mut found) = (Vec::<Seen<'_>>::with_capacity(entries.len()), Vec::new());
    let mut secret_anchors = HashSet::new();
    for (index, entry) in entries.iter().enumerate() {
        let parent = entry.parent.map_or(top, |parent| seen[parent]);
        let previous = seen.last().copied().unwrap_or(top);
        if parent.is_secret_text || (entry.role == Role::Text && previous.is_secret_text) {
            found.push(entry.whole.start..entry.value.end);
            seen.push(Seen { is_secret_text: true, ..parent });
            continue;
        }
        let map = entry.parent.map_or(MapKind::Plain, |parent| maps[parent]);
        let key = if entry.role == Role::Pair { bare(&entry.key) } else { parent.key };
        let scope = match entry.role {
            // A variable's value follows its name, even at the wrong indentation.
            Role::Pair if is_value_key(key) => {
                parent.scope.enter(parent.key, map.max(kind(&entries[index - 1])), key)
            }
            Role::Pair => parent.scope.enter(parent.key, map, key),
            Role::Text if map >= MapKind::SecretVariable => Scope::Named,
            Role::Text | Role::Item => parent.scope,
        };
        let value = bare(&entry.value);
        let secret = match scope {
            Scope::Public => after_secret_name(text, entry),
            _ => Some(entry.value.clone()),
        };
        // An anchor may stand before a map, and an action may be all that there is of a value.
        let is_scalar = !value.is_empty() && !value.starts_with('&');
        let is_secret_text = is_scalar && scope != Scope::Public;
        seen.push(Seen { scope, key, is_secret_text });
        found.extend(secret.filter(|_| can_be_secret(value)));
        secret_anchors.extend(value.strip_prefix('*').filter(|_| scope != Scope::Public));
    }
    let is_anchored_secret = |value: &Range<usize>| {
        let anchored = bare(value).strip_prefix('&').and_then(|rest| rest.split_once(' '));
        anchored.is_some_and(|(anchor, _)| secret_anchors.contains(anchor))
    };
    found.extend(entries.iter().map(|entry| entry.value.clone()).filter(is_anchored_secret));
    found
}

/// The rest of `password hunter2` or `password:hunter2`, which were meant as pairs.
fn after_secret_name(text: &[u8], entry: &Entry) -> Option<Range<usize>> {
    let line = &text[..entry.value.end];
    let name_end = end_of(line, entry.value.start, |byte| b" \t:=".contains(&byte));
    let start = end_of(line, name_end, |byte| !b" \t:=".contains(&byte));
    let name = str::from_utf8(&line[entry.value.start..name_end]).ok()?;
    let is_meant = entry.role == Role::Text || line.get(name_end) == Some(&b':');
    (is_meant && is_secret_name(name)).then_some(start..line.len())
}
