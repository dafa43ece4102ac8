//! The template functions that take a pattern.

use std::rc::Rc;

use super::matches::Matches;
use super::replacement::{self, Part};
use super::{Regex, RegexError, cache};
use crate::{Context, Error, Function, Int, List, Result, Str, Value, function, types};

const STEPS_PER_COMPILED_STATE: usize = 30;
const STEPS_PER_MATCH: usize = 8;

pub(crate) static FUNCTIONS: &[Function] = &[
    function!("regexMatch", matches_if_valid),
    function!("mustRegexMatch", matches),
    function!("regexFind", find),
    function!("mustRegexFind", find),
    function!("regexFindAll", find_all),
    function!("mustRegexFindAll", find_all),
    function!("regexReplaceAll", replace_all),
    function!("mustRegexReplaceAll", replace_all),
    function!("regexReplaceAllLiteral", replace_all_literal),
    function!("mustRegexReplaceAllLiteral", replace_all_literal),
    function!("regexSplit", split),
    function!("mustRegexSplit", split),
    function!("regexQuoteMeta", quote_meta),
];

impl From<RegexError> for Error {
    fn from(error: RegexError) -> Self {
        Self::new(error.message)
    }
}

/// The compiled pattern, with a search of `text` paid for.
fn prepare(cx: Context<'_>, pattern: Str<'_>, text: Str<'_>) -> Result<Rc<Regex>> {
    let regex = match cache::get(pattern) {
        Some(regex) => regex,
        None => cache::insert(compile(cx, pattern)?),
    };
    if regex.general.get().is_none() && !regex.is_quick_for(text) {
        cx.spend(regex.size * STEPS_PER_COMPILED_STATE)?;
    }
    cx.spend_bytes(text.len().saturating_mul(regex.breadth()))?;
    Ok(regex)
}

fn compile(cx: Context<'_>, pattern: Str<'_>) -> Result<Regex> {
    cx.spend(pattern.len().saturating_mul(STEPS_PER_COMPILED_STATE))?;
    let pattern = str::from_utf8(pattern)
        .map_err(|_| Error::new("the regular expression is not valid UTF-8"))?;
    let regex = Regex::new(pattern)?;
    cx.spend(regex.breadth() * STEPS_PER_COMPILED_STATE)?;
    Ok(regex)
}

fn matches(cx: Context<'_>, pattern: Str<'_>, text: Str<'_>) -> Result<bool> {
    Ok(prepare(cx, pattern, text)?.is_match(text))
}

/// A bad pattern matches nothing.
fn matches_if_valid(cx: Context<'_>, pattern: Str<'_>, text: Str<'_>) -> Result<bool> {
    match matches(cx, pattern, text) {
        Err(error) if !error.ends_the_render() => Ok(false),
        answer => answer,
    }
}

fn find<'a>(cx: Context<'_>, pattern: Str<'_>, text: Str<'a>) -> Result<Str<'a>> {
    let found = prepare(cx, pattern, text)?.find(text);
    Ok(&text[found.unwrap_or_default()])
}

fn find_all<'a>(cx: Context<'a>, pattern: Str<'_>, text: Str<'a>, most: Int) -> Result<List<'a>> {
    let regex = prepare(cx, pattern, text)?;
    let mut found = Vec::new();
    for range in Matches::new(&regex, text).take(limit(most)) {
        push_piece(cx, &mut found, &text[range])?;
    }
    if found.is_empty() {
        return Ok(List::nil(cx, &types::STRING_LIST));
    }
    List::typed(cx, &types::STRING_LIST, found)
}

/// An empty match at either end of the text makes no empty piece.
fn split<'a>(cx: Context<'a>, pattern: Str<'_>, text: Str<'a>, most: Int) -> Result<List<'a>> {
    let regex = prepare(cx, pattern, text)?;
    if most == Int(0) {
        return Ok(List::nil(cx, &types::STRING_LIST));
    }
    let mut pieces = Vec::new();
    let mut separator = 0..0;
    for next in Matches::new(&regex, text).take(limit(most)) {
        if pieces.len() + 1 == limit(most) {
            break;
        }
        if next.end > 0 {
            push_piece(cx, &mut pieces, &text[separator.end..next.start])?;
        }
        separator = next;
    }
    if separator.start < text.len() || (text.is_empty() && !pattern.is_empty()) {
        pieces.push(text[separator.end..].into());
    }
    List::typed(cx, &types::STRING_LIST, pieces)
}

/// A negative limit is none.
fn limit(most: Int) -> usize {
    most.0.try_into().unwrap_or(usize::MAX)
}

fn push_piece<'a>(cx: Context<'_>, pieces: &mut Vec<Value<'a>>, piece: Str<'a>) -> Result<()> {
    pieces.push(piece.into());
    cx.spend(STEPS_PER_MATCH)?;
    cx.check_room(size_of_val(pieces.as_slice()))
}

fn replace_all<'a>(
    cx: Context<'a>,
    pattern: Str<'_>,
    text: Str<'a>,
    template: Str<'_>,
) -> Result<Str<'a>> {
    let regex = prepare(cx, pattern, text)?;
    cx.reserve(template.len().saturating_mul(size_of::<Part<'_>>()))?;
    replace(cx, &regex, text, &replacement::parse(&regex, template))
}

fn replace_all_literal<'a>(
    cx: Context<'a>,
    pattern: Str<'_>,
    text: Str<'a>,
    replacement: Str<'_>,
) -> Result<Str<'a>> {
    let regex = prepare(cx, pattern, text)?;
    replace(cx, &regex, text, &[Part::Text(replacement)])
}

fn replace<'a>(
    cx: Context<'a>,
    regex: &Regex,
    text: Str<'a>,
    parts: &[Part<'_>],
) -> Result<Str<'a>> {
    let mut matches = Matches::new(regex, text);
    if parts.iter().any(|part| matches!(part, Part::Groups(_))) {
        matches = matches.tracking_groups();
    }
    cx.build_string(|out| {
        let mut copied = 0;
        while let Some(found) = matches.next() {
            cx.spend(STEPS_PER_MATCH + parts.len())?;
            out.extend_from_slice(&text[copied..found.start]);
            copied = found.end;
            for part in parts {
                out.extend_from_slice(match part {
                    Part::Text(literal) => literal,
                    Part::Groups(groups) => {
                        let range = groups.iter().find_map(|&group| matches.group(group));
                        &text[range.unwrap_or_default()]
                    }
                });
                cx.check_room(out.len())?;
            }
        }
        out.extend_from_slice(&text[copied..]);
        Ok(())
    })
}

fn quote_meta(text: Str<'_>) -> Vec<u8> {
    let mut quoted = Vec::with_capacity(text.len());
    for &byte in text {
        if br"\.+*?()|[]{}^$".contains(&byte) {
            quoted.push(b'\\');
        }
        quoted.push(byte);
    }
    quoted
}
