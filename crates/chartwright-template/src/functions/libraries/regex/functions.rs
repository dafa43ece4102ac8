//! The template functions that take a pattern.

use std::rc::Rc;

use super::cost::Meter;
use super::matches::Matches;
use super::replacement::{self, Part};
use super::{Regex, RegexError, cache};
use crate::{Context, Error, Function, Int, List, Result, Str, Value, function, types};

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

fn read(cx: Context<'_>, pattern: Str<'_>) -> Result<Rc<Regex>> {
    if let Some(regex) = cache::get(pattern) {
        return Ok(regex);
    }
    let pattern = str::from_utf8(pattern)
        .map_err(|_| Error::new("the regular expression is not valid UTF-8"))?;
    cx.spend(Regex::steps_to_read(pattern))?;
    Ok(cache::insert(Regex::new(pattern)?))
}

fn matches(cx: Context<'_>, pattern: Str<'_>, text: Str<'_>) -> Result<bool> {
    read(cx, pattern)?.is_match_within(cx, text)
}

/// A bad pattern matches nothing.
fn matches_if_valid(cx: Context<'_>, pattern: Str<'_>, text: Str<'_>) -> Result<bool> {
    match matches(cx, pattern, text) {
        Err(error) if !error.ends_the_render() => Ok(false),
        answer => answer,
    }
}

fn find<'a>(cx: Context<'_>, pattern: Str<'_>, text: Str<'a>) -> Result<Str<'a>> {
    let found = read(cx, pattern)?.find_metered(Meter::Render(cx), text)?;
    Ok(&text[found.unwrap_or_default()])
}

fn find_all<'a>(cx: Context<'a>, pattern: Str<'_>, text: Str<'a>, most: Int) -> Result<List<'a>> {
    let regex = read(cx, pattern)?;
    let mut found = Vec::new();
    let mut matches = Matches::new(Meter::Render(cx), &regex, text)?;
    while found.len() < limit(most)
        && let Some(range) = matches.next()?
    {
        push_piece(cx, &mut found, &text[range])?;
    }
    if found.is_empty() {
        return Ok(List::nil(cx, &types::STRING_LIST));
    }
    List::typed(cx, &types::STRING_LIST, found)
}

/// An empty match at either end of the text makes no empty piece.
fn split<'a>(cx: Context<'a>, pattern: Str<'_>, text: Str<'a>, most: Int) -> Result<List<'a>> {
    let regex = read(cx, pattern)?;
    if most == Int(0) {
        return Ok(List::nil(cx, &types::STRING_LIST));
    }
    let mut pieces = Vec::new();
    let mut separator = 0..0;
    let mut matches = Matches::new(Meter::Render(cx), &regex, text)?;
    for _ in 0..limit(most) {
        let Some(next) = matches.next()? else { break };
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
    let regex = read(cx, pattern)?;
    cx.reserve(template.len().saturating_mul(size_of::<Part<'_>>()))?;
    // Each `$name` is compared with the name of every group.
    cx.spend(template.len().saturating_mul(regex.group_names.len()) / 2)?;
    replace(cx, &regex, text, &replacement::parse(&regex, template))
}

fn replace_all_literal<'a>(
    cx: Context<'a>,
    pattern: Str<'_>,
    text: Str<'a>,
    replacement: Str<'_>,
) -> Result<Str<'a>> {
    let regex = read(cx, pattern)?;
    replace(cx, &regex, text, &[Part::Text(replacement)])
}

fn replace<'a>(
    cx: Context<'a>,
    regex: &Regex,
    text: Str<'a>,
    parts: &[Part<'_>],
) -> Result<Str<'a>> {
    let mut matches = Matches::new(Meter::Render(cx), regex, text)?;
    let groups = parts.iter().flat_map(|part| match part {
        Part::Groups(groups) => &groups[..],
        Part::Text(_) => &[],
    });
    let steps_per_match = STEPS_PER_MATCH + parts.len() + groups.clone().count();
    matches.track_groups(groups.max().map_or(0, |&last| last.min(regex.group_names.len())));
    cx.build_string(|out| {
        let mut copied = 0;
        while let Some(found) = matches.next()? {
            cx.spend(steps_per_match)?;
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

fn quote_meta(cx: Context<'_>, text: Str<'_>) -> Result<Vec<u8>> {
    cx.spend(text.len() / 4)?;
    let mut quoted = Vec::with_capacity(text.len());
    for &byte in text {
        if br"\.+*?()|[]{}^$".contains(&byte) {
            quoted.push(b'\\');
        }
        quoted.push(byte);
    }
    Ok(quoted)
}
