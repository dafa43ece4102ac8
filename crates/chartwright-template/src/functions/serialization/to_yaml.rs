//! `toYaml`. Helm writes JSON, reads that as YAML and writes it again; this has the effects of that
//! detour without taking it.

use std::borrow::Cow;

use chartwright_yaml::{Dialect, Emitter, sort_by_key};

use super::json_model::{Encoder, Entry, encode};
use super::to_json::{Form, push_string};
use super::{finish_yaml, or_empty};
use crate::format::unicode;
use crate::internal::RenderingDifferences;
use crate::{Context, Error, Function, HelmVersion, Result, Value, function};

/// In characters, as JSON writes the key: with its quotes and escapes.
const LONGEST_KEY: usize = 1024;
const LONGEST_ESCAPE: usize = 6;
/// JSON leaves this character as it is, and YAML takes it for a line break.
const NEXT_LINE: char = '\u{85}';

pub(super) static FUNCTIONS: &[Function] = &[
    function!("toYaml", to_yaml),
    function!("mustToYaml", must_to_yaml).only_if(HelmVersion::has_must_serializers),
];

/// What `toYaml` gives: no final line break, and nothing at all for a value that it cannot write.
pub fn to_yaml<'a>(cx: Context<'a>, value: Value<'a>) -> Result<&'a [u8]> {
    or_empty(must_to_yaml(cx, value))
}

/// What `mustToYaml` gives: no final line break, and an error for a value that it cannot write.
pub fn must_to_yaml<'a>(cx: Context<'a>, value: Value<'a>) -> Result<&'a [u8]> {
    let mut emitter = Emitter::new(Dialect::V2);
    encode(cx, value, &mut emitter)?;
    finish_yaml(cx, emitter)
}

impl Encoder for Emitter {
    fn null(&mut self) {
        self.null();
    }

    fn bool(&mut self, truth: bool) {
        self.bool(truth);
    }

    fn int(&mut self, number: i128) {
        self.int(number);
    }

    fn float(&mut self, number: f64) {
        self.json_number(number);
    }

    fn string(&mut self, text: &[u8]) -> Result<()> {
        self.string(&read_back(text)?);
        Ok(())
    }

    fn begin_list(&mut self) {
        self.begin_list();
    }

    fn end_list(&mut self) {
        self.end();
    }

    fn begin_map(&mut self, entries: &mut [Entry<'_>], _: bool) {
        sort_by_key(entries, Dialect::V2, |(key, _)| key);
        self.begin_map();
    }

    fn key(&mut self, key: &[u8]) -> Result<()> {
        let read = read_back(key)?;
        let has_break =
            matches!(read, Cow::Owned(_)) && unicode::chars(key).any(|c| c == NEXT_LINE);
        if has_break || is_too_long(key) {
            return Err(Error::new(format!(
                "a key is longer than {LONGEST_KEY} characters or one line"
            )));
        }
        self.key(&read);
        Ok(())
    }

    fn end_map(&mut self) {
        self.end();
    }

    fn size_with(&self, text: &[u8]) -> usize {
        self.size_with(text)
    }
}

fn is_too_long(key: &[u8]) -> bool {
    key.len() * LONGEST_ESCAPE + 2 > LONGEST_KEY && {
        let mut json = Vec::new();
        push_string(&mut json, key, Form::Compact);
        unicode::chars(&json).count() > LONGEST_KEY
    }
}

/// What a string is after being written as JSON and read as YAML.
#[inline]
fn read_back(text: &[u8]) -> Result<Cow<'_, [u8]>> {
    if text.iter().fold(true, |is_plain, &byte| is_plain & (byte < 0x7F)) {
        return Ok(text.into());
    }
    let text: String = unicode::chars(text).collect();
    let is_refused = |c| c != NEXT_LINE && matches!(c, '\x7F'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}');
    if text.contains(is_refused) {
        return Err(Error::new("a string holds a control character that YAML does not allow"));
    }
    Ok(fold_lines(&text)?.into_bytes().into())
}

/// Joins the lines that [`NEXT_LINE`] makes, as in any quoted YAML string.
fn fold_lines(text: &str) -> Result<String> {
    let mut folded = String::new();
    let mut rest = text;
    while let Some((line, after)) = rest.split_once(NEXT_LINE) {
        rest = after.trim_start_matches([' ', NEXT_LINE]);
        let gap = &after[..after.len() - rest.len()];
        let after_marker = rest.strip_prefix("---").or(rest.strip_prefix("..."));
        if !gap.ends_with(' ')
            && after_marker.is_some_and(|after| after.starts_with([' ', NEXT_LINE]))
        {
            return Err(Error::new("a string holds a document marker after U+0085"));
        }
        folded.push_str(line.trim_end_matches(' '));
        match gap.matches(NEXT_LINE).count() {
            0 => folded.push(' '),
            empty_lines => folded.push_str(&"\n".repeat(empty_lines)),
        }
    }
    Ok(folded + rest)
}
