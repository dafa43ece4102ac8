//! The numbered texts that a render is made from, and places in them.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use chartwright_yaml::secrets::{MASK, SecretRanges};
use chartwright_yaml::terminal::escape_line;
use chartwright_yaml::{Origin, utf8_form};

use crate::Chart;

/// A chart's files are numbered from 0 and the user's values from here, so that neither has to be
/// renumbered when they meet.
pub(crate) const FIRST_VALUES_SOURCE: u32 = 1 << 30;
/// Templates that exist for one render only. From `1 << 31` on, the numbers are the engine's.
pub(crate) const FIRST_EXTRA_SOURCE: u32 = 3 << 29;

/// A minified file is one long line, of which only the part around a fault is worth showing.
const EXCERPT_RADIUS: usize = 160;

/// A chart's file, a values file or a flag.
#[derive(Clone)]
pub struct Source {
    kind: SourceKind,
    path: String,
    text: Arc<[u8]>,
    /// The file as it was saved, if that is not `text`.
    utf16: Option<Arc<[u8]>>,
    /// Found when a line is first quoted.
    secrets: OnceLock<SecretRanges>,
}

/// What a [`Source`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceKind {
    /// A file of the chart or of one of its subcharts.
    Chart,
    /// A values file that the user gave.
    Values,
    /// The argument of `--set` or one of its kin.
    Flag,
}

impl Source {
    pub(crate) fn new(kind: SourceKind, path: String, text: Arc<[u8]>) -> Self {
        Self { kind, path, text, utf16: None, secrets: OnceLock::new() }
    }

    /// YAML may be saved as UTF-16, and its reader counts offsets in UTF-8.
    pub(crate) fn decode_as_yaml(&mut self) {
        if let Cow::Owned(decoded) = utf8_form(&self.text) {
            self.utf16 = Some(std::mem::replace(&mut self.text, decoded.into()));
        }
    }

    pub(crate) fn as_saved(&self) -> &[u8] {
        self.utf16.as_ref().unwrap_or(&self.text)
    }

    /// What this is.
    pub fn kind(&self) -> SourceKind {
        self.kind
    }

    /// The path as the user would open it, or the name of a flag, such as `--set`.
    ///
    /// A file inside an archive has the archive's path for its folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The content, which the offset of an [`Origin`] points into.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub(crate) fn shared_text(&self) -> &Arc<[u8]> {
        &self.text
    }

    /// The line and column of the `length` bytes at `offset`.
    pub fn locate(&self, offset: usize, length: usize) -> Location {
        Location::hiding(self.secrets(), &self.path, &self.text, offset, length)
    }

    /// Whether the value with its origin at `offset` starts as a secret. An origin may be a key's.
    pub(crate) fn has_secret_at(&self, offset: usize) -> bool {
        let rest = self.text.get(offset..).unwrap_or_default();
        let mut key = rest.iter().take_while(|byte| !b"\n,}]".contains(byte));
        let after_key = key.position(|&byte| byte == b':').map_or(0, |at| at + 1);
        let is_lead = |byte: &&u8| byte.is_ascii_whitespace() || b"|>+-".contains(byte);
        let value = after_key + rest[after_key..].iter().take_while(is_lead).count();
        self.secrets().overlaps(offset..offset + value + 1)
    }

    fn secrets(&self) -> &SecretRanges {
        self.secrets.get_or_init(|| self.find_secrets())
    }

    fn find_secrets(&self) -> SecretRanges {
        match self.kind {
            SourceKind::Chart if !self.path.ends_with("values.yaml") => {
                SecretRanges::in_template(&self.text)
            }
            SourceKind::Chart | SourceKind::Values => SecretRanges::in_yaml(&self.text),
            SourceKind::Flag => SecretRanges::in_flag(&self.text),
        }
    }
}

/// Leaves the text out: it is long, and may hold secrets.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({:?})", self.path)
    }
}

/// Every source of one render, by the number that an [`Origin`] holds.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub(crate) chart: Option<Chart>,
    pub(crate) values: Vec<Arc<Source>>,
    pub(crate) extra: Vec<Arc<Source>>,
}

impl Sources {
    /// The source with this number.
    pub fn get(&self, number: u32) -> Option<&Source> {
        let (list, first) = match number {
            ..FIRST_VALUES_SOURCE => return self.chart.as_ref()?.source(number),
            FIRST_VALUES_SOURCE..FIRST_EXTRA_SOURCE => (&self.values, FIRST_VALUES_SOURCE),
            FIRST_EXTRA_SOURCE.. => (&self.extra, FIRST_EXTRA_SOURCE),
        };
        list.get((number - first) as usize).map(Arc::as_ref)
    }

    /// The file, line and column of an origin.
    pub fn locate(&self, origin: Origin) -> Option<Location> {
        Some(self.get(origin.source)?.locate(origin.offset as usize, 1))
    }
}

/// A place in a text, with enough of its line to show it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The path as the user would open it.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The line's text, or the nearby part of a very long line, with `…` for each secret.
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    pub highlight: std::ops::Range<usize>,
}

impl Location {
    /// A place in YAML, or in any text that is no template.
    pub(crate) fn new(file: &str, text: &[u8], offset: usize, length: usize) -> Self {
        Self::hiding(&SecretRanges::in_yaml(text), file, text, offset, length)
    }

    pub(crate) fn in_template(file: &str, text: &[u8], offset: usize, length: usize) -> Self {
        Self::hiding(&SecretRanges::in_template(text), file, text, offset, length)
    }

    pub(crate) fn hiding(
        secrets: &SecretRanges,
        file: &str,
        text: &[u8],
        offset: usize,
        length: usize,
    ) -> Self {
        let offset = offset.min(text.len());
        let (before, after) = text.split_at(offset);
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        let rest = memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        let shown = line_start.max(offset.saturating_sub(EXCERPT_RADIUS))
            ..offset + rest.min(EXCERPT_RADIUS);
        let (excerpt, highlight) =
            secrets.excerpt(text, shown, offset..offset.saturating_add(length));
        Self {
            file: file.to_owned(),
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: String::from_utf8_lossy(&before[line_start..]).chars().count() + 1,
            excerpt,
            highlight,
        }
    }

    /// The same place, with all of the excerpt after its first key left out, for a value that may
    /// be a secret though nothing on its line says so.
    #[must_use]
    pub fn masked(self) -> Self {
        let line = self.excerpt.as_str();
        let indent = line.len() - line.trim_start_matches([' ', '-']).len();
        let separator = if self.file.starts_with("--") { "=" } else { ": " };
        let kept = match line.find(separator) {
            Some(key_end) => key_end + separator.len(),
            None if line.ends_with(':') => return self,
            None => indent,
        };
        let excerpt = format!("{}{MASK}", &line[..kept]);
        Self { highlight: self.highlight.start.min(kept)..excerpt.len(), excerpt, ..self }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", escape_line(&self.file), self.line, self.column)
    }
}
