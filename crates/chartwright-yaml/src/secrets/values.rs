//! The secrets of a tree of values, wherever they turn up later.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::Range;
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use memchr::memmem;

use super::ranges::SecretRanges;
use super::scope::{MapKind, Scope, can_be_secret};
use super::{MASK, mask_text, mask_yaml, shapes};
use crate::{Dialect, Tree, TreeData, guarded_at};

/// A shorter text turns up in messages by chance.
const SHORTEST: usize = 3;
/// A shorter secret counts only as a whole word.
const SHORTEST_INSIDE_WORD: usize = 6;
/// This much of a secret's start gives it away, as where a message cuts it short.
const TELLING_START: usize = 8;
/// Searching a message that repeats a long secret costs its length squared, so no more is shown.
const LONGEST_MESSAGE: usize = 16 << 10;

/// Texts that are known to be secrets, to take out of messages that a chart or a function wrote.
#[derive(Clone, Default)]
pub struct SecretValues {
    /// In lower case.
    secrets: BTreeSet<String>,
    public: Vec<PublicText>,
}

/// A text whose words are no secrets, except where it writes a secret itself.
#[derive(Clone)]
struct PublicText {
    text: Vec<u8>,
    /// In lower case, and the same without its secrets. Few texts are ever asked for either.
    lower: OnceLock<Vec<u8>>,
    masked: OnceLock<String>,
}

impl PublicText {
    fn contains(&self, word: &str) -> bool {
        let lower = self.lower.get_or_init(|| self.text.to_ascii_lowercase());
        let mask = || SecretRanges::in_template(&self.text).mask(lower, 0..lower.len());
        memmem::find(lower, word.as_bytes()).is_some()
            && self.masked.get_or_init(mask).contains(word)
    }
}

impl SecretValues {
    /// Adds every secret of a tree of values, or of an object.
    pub fn add_tree(&mut self, tree: &Tree) {
        visit(&mut tree.clone(), Scope::Public, "", 0, &mut |scalar, is_secret| {
            if is_secret {
                self.add(&text_of(scalar));
                // Templates print a number of a values file in either form.
                if let Some(number) = scalar.as_f64().filter(|number| number.abs() >= 100.0) {
                    self.add(&number.to_string());
                    self.add(format!("{number:e}").split('e').next().unwrap_or_default());
                }
            } else if let Some(text) = scalar.as_str()
                && text.contains([':', '=', '-', '_', '.'])
            {
                let secrets = SecretRanges::in_yaml(text.as_bytes());
                secrets.texts(text).for_each(|secret| self.add(secret));
            }
        });
    }

    /// Adds one secret. It is also found line by line, escaped, in base64 and in a URL.
    pub fn add(&mut self, secret: &str) {
        if secret.len() < SHORTEST || !can_be_secret(secret) {
            return;
        }
        let decoded = BASE64_STANDARD.decode(secret).ok().and_then(|it| String::from_utf8(it).ok());
        // Each way of quoting escapes some of these, and leaves the runs between them alone.
        let runs = secret.split(|it: char| !matches!(it, ' '..='~') || "\"'\\".contains(it));
        let parts = secret.lines().chain(runs).map(|part| part.trim().to_owned());
        let forms =
            parts.chain([BASE64_STANDARD.encode(secret), as_in_query(secret)]).chain(decoded);
        let forms = forms.filter(|form| form.len() >= SHORTEST);
        self.secrets.extend(forms.map(|form| form.to_ascii_lowercase()));
    }

    /// Never masks what this template, or other text, shows anyway. Where the password is `postgres`, that word in a chart's
    /// own message tells nothing, and a mask in its place would.
    pub fn allow(&mut self, public: impl Into<Vec<u8>>) {
        let (lower, masked) = Default::default();
        self.public.push(PublicText { text: public.into(), lower, masked });
    }

    /// Whether a text is a part of a secret, as what is left by `trunc` or `split` is.
    pub fn has_part(&self, text: &str) -> bool {
        let text = text.to_ascii_lowercase();
        text.len() >= SHORTEST && self.secrets.iter().any(|secret| secret.contains(&text))
    }

    /// Where a message has these secrets, in either case, or any that shows by its shape.
    pub fn find(&self, message: &str) -> SecretRanges {
        self.find_besides(shapes::find(message.as_bytes()), message)
    }

    /// Only these secrets, for a line of a source, where shapes were found with more context.
    pub fn find_known(&self, line: &str) -> SecretRanges {
        self.find_besides(Vec::new(), line)
    }

    fn find_besides(&self, mut found: Vec<Range<usize>>, message: &str) -> SecretRanges {
        let lower = message.to_ascii_lowercase();
        let searched = &lower[..lower.floor_char_boundary(LONGEST_MESSAGE)];
        let is_in_word =
            |at: usize| lower.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let stands_out = |found: &Range<usize>| {
            found.len() >= SHORTEST_INSIDE_WORD
                || !(is_in_word(found.start.wrapping_sub(1)) || is_in_word(found.end))
        };
        let starts = searched.char_indices().map(|(at, _)| at);
        let places = starts.filter_map(|at| Some(at..at + self.length_at_start(&lower[at..])?));
        found.extend(places.filter(stands_out));
        found.retain(|it| {
            lower.get(it.clone()).is_none_or(|text| !self.public.iter().any(|it| it.contains(text)))
        });
        if searched.len() < message.len() && !self.secrets.is_empty() {
            // The word at the cut may be the start of a secret.
            found.push(searched.rfind([' ', '\n']).unwrap_or(0)..message.len());
        }
        SecretRanges::new(found)
    }

    /// How much of the start of a text is a secret, or a telling start of one.
    fn length_at_start(&self, text: &str) -> Option<usize> {
        // In sorted order, the secrets that share most with a text stand right beside it.
        let before = self.secrets.range::<str, _>((Unbounded, Included(text))).next_back();
        let after = self.secrets.range::<str, _>((Excluded(text), Unbounded)).next();
        let shared = |secret: &String| -> usize {
            let same = text.chars().zip(secret.chars()).take_while(|(a, b)| a == b);
            same.map(|(it, _)| it.len_utf8()).sum()
        };
        let longest = before.into_iter().chain(after).map(shared).max()?;
        let is_whole =
            |length: usize| text.get(..length).is_some_and(|it| self.secrets.contains(it));
        (SHORTEST..=longest).rev().find(|length| *length >= TELLING_START || is_whole(*length))
    }

    /// Puts harmless values of the same types in the place of these secrets, so that the tree can be
    /// shown and still be used.
    pub fn replace_in(&self, tree: &mut Tree) {
        visit(tree, Scope::Public, "", 0, &mut |scalar, _| {
            let text = text_of(scalar);
            let found = self.find_known(&text);
            if found.overlaps(0..text.len()) {
                let masked = found.mask(text.as_bytes(), 0..text.len());
                scalar.data = match scalar.data {
                    // The word is a valid name, and valid base64.
                    TreeData::String(_) => {
                        TreeData::String(masked.replace(MASK, "redacted").into())
                    }
                    _ => TreeData::Int(1),
                };
            }
        });
    }

    /// A message without what [`find`](Self::find) finds.
    pub fn mask(&self, message: &str) -> String {
        self.find(message).mask(message.as_bytes(), 0..message.len())
    }
}

impl fmt::Debug for SecretValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretValues").finish_non_exhaustive()
    }
}

/// A copy of values, or of an object, with [`MASK`] for each secret.
pub fn mask_tree(tree: &Tree) -> Tree {
    let mut masked = tree.clone();
    visit(&mut masked, Scope::Public, "", 0, &mut |scalar, is_secret| {
        let shown = match scalar.as_str() {
            _ if is_secret && can_be_secret(&text_of(scalar)) => MASK.to_owned(),
            // A longer text may be a file of settings.
            Some(text) if text.contains('\n') => mask_yaml(text),
            Some(text) => mask_text(text),
            None => return,
        };
        scalar.data = TreeData::String(shown.into());
    });
    masked
}

/// As `urlquery` prints it.
fn as_in_query(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' ' => "+".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(escaped).collect()
}

fn text_of(scalar: &Tree) -> String {
    match scalar.as_str() {
        Some(text) => text.to_owned(),
        None => scalar.to_yaml(Dialect::V2).trim_end().to_owned(),
    }
}

/// Calls `found` with each scalar, and whether its place makes it a secret.
fn visit(
    tree: &mut Tree,
    scope: Scope,
    key: &str,
    depth: usize,
    found: &mut impl FnMut(&mut Tree, bool),
) {
    guarded_at(depth, || match &mut tree.data {
        TreeData::List(items) => {
            items.iter_mut().for_each(|item| visit(item, scope, key, depth + 1, found));
        }
        TreeData::Map(entries) => {
            let kinds = entries.iter().filter_map(|(k, v)| Some(MapKind::of_entry(k, v.as_str()?)));
            let kind = kinds.max().unwrap_or(MapKind::Plain);
            for (inner, value) in entries.iter_mut() {
                visit(value, scope.enter(key, kind, inner), inner, depth + 1, found);
            }
        }
        _ => found(tree, scope != Scope::Public),
    });
}
