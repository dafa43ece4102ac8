//! The writer: block-style YAML, laid out as go-yaml does.

mod order;
mod style;
mod text;

use std::fmt::{Display, Write};

pub use self::order::{compare_keys, sort_by_key};
use self::style::Text;
pub(crate) use self::style::{is_break, nearest_style};
pub(crate) use self::text::{NAMED_ESCAPES, double_quoted};
use crate::{Dialect, Kind, Tree, TreeData, float, stack};

/// Writes one document from a stream of calls. In a map, keys and values alternate.
///
/// ```
/// use chartwright_yaml::{Dialect, Emitter};
///
/// let mut emitter = Emitter::new(Dialect::V2);
/// emitter.begin_map();
/// emitter.key(b"args");
/// emitter.begin_list();
/// emitter.string(b"yes");
/// emitter.end();
/// emitter.end();
/// assert_eq!(emitter.finish(), "args:\n- \"yes\"\n");
/// ```
#[derive(Debug)]
pub struct Emitter {
    dialect: Dialect,
    step: usize,
    out: String,
    line_start: usize,
    open: Vec<Collection>,
    /// Whether the line so far ends in `key:`, rather than in an indicator or nothing.
    follows_key: bool,
}

#[derive(Debug)]
struct Collection {
    kind: Kind,
    indent: usize,
    is_empty: bool,
}

impl Emitter {
    /// An emitter that indents by two spaces.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            step: 2,
            out: String::new(),
            line_start: 0,
            open: Vec::new(),
            follows_key: false,
        }
    }

    /// Sets the width of an indentation step, from 2 to 9.
    #[must_use]
    pub fn indent(mut self, spaces: usize) -> Self {
        self.step = spaces.clamp(2, 9);
        self
    }

    /// Opens a list.
    pub fn begin_list(&mut self) {
        self.begin(Kind::List);
    }

    /// Opens a map.
    pub fn begin_map(&mut self) {
        self.begin(Kind::Map);
    }

    /// Closes the innermost list or map.
    pub fn end(&mut self) {
        if let Some(Collection { kind, is_empty: true, .. }) = self.open.pop() {
            self.separate();
            self.out.push_str(if kind == Kind::List { "[]" } else { "{}" });
        }
    }

    /// Writes a map's next key.
    pub fn key(&mut self, key: &[u8]) {
        let indent = self.start_entry();
        let key = Text::analyse(key, self.dialect);
        self.follows_key = key.fits_before_colon();
        if self.follows_key {
            self.write_text(&key, false);
        } else {
            self.out.push_str("? ");
            self.write_text(&key, true);
            self.new_line(indent);
        }
        self.out.push(':');
    }

    /// Writes a map's next key exactly as it displays, such as a number.
    pub fn verbatim_key(&mut self, key: impl Display) {
        self.start_entry();
        self.follows_key = true;
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{key}:");
    }

    /// Writes null.
    pub fn null(&mut self) {
        self.verbatim("null");
    }

    /// Writes a boolean.
    pub fn bool(&mut self, value: bool) {
        self.verbatim(value);
    }

    /// Writes an integer.
    pub fn int(&mut self, value: impl Into<i128>) {
        self.verbatim(value.into());
    }

    /// Writes a float: a million is `1e+06`.
    pub fn float(&mut self, value: f64) {
        self.verbatim(float::to_yaml(value));
    }

    /// Writes a float that has passed through JSON: if it is whole and fits 64 bits, as an integer.
    pub fn json_number(&mut self, value: f64) {
        const EXACT: u64 = 1 << 53;
        if let Some(whole) = float::whole(value).filter(|whole| whole.unsigned_abs() <= EXACT) {
            return self.verbatim(whole);
        }
        // Beyond that, JSON has the shortest digits that identify the float, padded with zeros.
        match value.to_string().parse::<i128>() {
            Ok(whole) if (i64::MIN.into()..=u64::MAX.into()).contains(&whole) => self.int(whole),
            _ => self.float(value),
        }
    }

    /// Writes text, or `!!binary` if it is not UTF-8.
    pub fn string(&mut self, text: &[u8]) {
        self.start_value();
        self.separate();
        self.write_text(&Text::analyse(text, self.dialect), true);
    }

    /// Writes a scalar exactly as it displays, such as a date.
    pub fn verbatim(&mut self, scalar: impl Display) {
        self.start_value();
        self.separate();
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{scalar}");
    }

    /// Writes a whole tree, with its keys sorted, as `toYaml` does.
    pub fn tree(&mut self, tree: &Tree) {
        match &tree.data {
            TreeData::Null => self.null(),
            TreeData::Bool(value) => self.bool(*value),
            TreeData::Int(value) => self.int(*value),
            TreeData::Float(value) if self.dialect == Dialect::V2 => self.json_number(*value),
            TreeData::Float(value) => self.float(*value),
            TreeData::String(text) => self.string(text),
            TreeData::List(items) => stack::guarded_at(self.open.len(), || {
                self.begin_list();
                items.iter().for_each(|item| self.tree(item));
                self.end();
            }),
            TreeData::Map(map) => stack::guarded_at(self.open.len(), || {
                let mut entries: Vec<_> = map.iter().collect();
                sort_by_key(&mut entries, self.dialect, |(key, _)| key.as_bytes());
                self.begin_map();
                for (key, value) in entries {
                    self.key(key.as_bytes());
                    self.tree(value);
                }
                self.end();
            }),
        }
    }

    /// About how long the document will be once `text` has been written, for callers with a limit.
    /// Indentation counts, since it can make a text of many lines far longer than it is.
    #[inline]
    pub fn size_with(&self, text: &[u8]) -> usize {
        const HARMLESS: usize = 1024;
        let lines = match text.len() {
            ..HARMLESS => 0,
            // Far enough in, every space is a place to fold.
            _ if self.inner_indent() > text::WIDTH / 2 => {
                memchr::memchr2_iter(b'\n', b' ', text).count()
            }
            _ => memchr::memchr_iter(b'\n', text).count(),
        };
        self.out.len() + text.len() + lines.saturating_mul(self.inner_indent())
    }

    /// The document, ending in a line break.
    pub fn finish(mut self) -> String {
        self.new_line(0);
        self.out
    }

    fn begin(&mut self, kind: Kind) {
        self.start_value();
        let indent = match self.open.last() {
            None => 0,
            Some(map) if kind == Kind::List && self.follows_key && self.dialect == Dialect::V2 => {
                map.indent
            }
            Some(_) => self.inner_indent(),
        };
        self.open.push(Collection { kind, indent, is_empty: true });
    }

    /// The indentation of what is nested in the innermost collection.
    fn inner_indent(&self) -> usize {
        match self.open.last() {
            None => self.step,
            Some(Collection { kind: Kind::List, indent, .. }) => indent + 2,
            Some(Collection { indent, .. }) => (indent / self.step + 1) * self.step,
        }
    }

    fn start_value(&mut self) {
        if self.open.last().is_some_and(|parent| parent.kind == Kind::List) {
            self.start_entry();
            self.out.push('-');
            self.follows_key = false;
        }
    }

    /// Moves to where the innermost collection's next key or dash goes, and returns that column.
    fn start_entry(&mut self) -> usize {
        let Some(collection) = self.open.last_mut() else {
            return 0;
        };
        let indent = collection.indent;
        if std::mem::take(&mut collection.is_empty) && !self.follows_key {
            self.pad_to(indent);
        } else {
            self.new_line(indent);
        }
        indent
    }

    fn separate(&mut self) {
        if !self.out.is_empty() {
            self.out.push(' ');
        }
    }

    /// Ends the line, unless it has just begun, and indents the next.
    fn new_line(&mut self, indent: usize) {
        if self.out.len() > self.line_start {
            self.line_break('\n');
        }
        self.pad_to(indent);
    }

    fn line_break(&mut self, character: char) {
        self.out.push(character);
        self.line_start = self.out.len();
    }

    fn pad_to(&mut self, column: usize) {
        const SPACES: &str = "                                ";
        let mut missing = (self.line_start + column).saturating_sub(self.out.len());
        while missing > 0 {
            let run = missing.min(SPACES.len());
            self.out.push_str(&SPACES[..run]);
            missing -= run;
        }
    }
}

impl Tree {
    pub(crate) fn to_yaml(&self, dialect: Dialect) -> String {
        let mut emitter = Emitter::new(dialect);
        emitter.tree(self);
        emitter.finish()
    }
}
