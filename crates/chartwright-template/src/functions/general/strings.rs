//! Testing, cutting and building strings. Lengths and positions count bytes.

use memchr::{memchr_iter, memmem};

use crate::format::unicode::{char_spans, chars, push_char};
use crate::{Context, Error, Function, Int, Result, Str, function, scan};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("contains", contains),
    function!("hasPrefix", has_prefix),
    function!("hasSuffix", has_suffix),
    function!("hello", hello),
    function!("indent", indent),
    function!("nindent", indent_on_new_line),
    function!("nospace", no_space),
    function!("plural", plural),
    function!("repeat", repeat),
    function!("replace", replace),
    function!("substr", substring),
    function!("trim", trim),
    function!("trimAll", trim_all),
    function!("trimPrefix", trim_prefix),
    function!("trimSuffix", trim_suffix),
    function!("trimall", trim_all),
    function!("trunc", truncate),
];

fn hello() -> &'static str {
    "Hello!"
}

fn contains(cx: Context<'_>, part: Str<'_>, text: Str<'_>) -> Result<bool> {
    cx.spend_characters(part.len())?;
    Ok(scan::find_text(text, part).is_some())
}

fn has_prefix(prefix: Str<'_>, text: Str<'_>) -> bool {
    text.starts_with(prefix)
}

fn has_suffix(suffix: Str<'_>, text: Str<'_>) -> bool {
    text.ends_with(suffix)
}

fn plural<'a>(one: Str<'a>, many: Str<'a>, Int(count): Int) -> Str<'a> {
    if count == 1 { one } else { many }
}

fn trim<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    trim_where(cx, text, char::is_whitespace)
}

fn trim_all<'a>(cx: Context<'a>, unwanted: Str<'a>, text: Str<'a>) -> Result<Str<'a>> {
    cx.spend(unwanted.len())?;
    cx.check_room(unwanted.len() * size_of::<char>())?;
    let mut unwanted: Vec<char> = chars(unwanted).collect();
    unwanted.sort_unstable();
    trim_where(cx, text, |character| unwanted.binary_search(&character).is_ok())
}

fn trim_where<'a>(cx: Context<'a>, text: Str<'a>, goes: impl Fn(char) -> bool) -> Result<Str<'a>> {
    let first_kept = char_spans(text).find(|&(_, character)| !goes(character));
    let mut kept = &text[first_kept.map_or(text.len(), |(span, _)| span.start)..];
    while let (last, length @ 1..) = bstr::decode_last_utf8(kept)
        && goes(last.unwrap_or(char::REPLACEMENT_CHARACTER))
    {
        kept = &kept[..kept.len() - length];
    }
    cx.spend(text.len() - kept.len())?;
    Ok(kept)
}

fn trim_prefix<'a>(prefix: Str<'a>, text: Str<'a>) -> Str<'a> {
    text.strip_prefix(prefix).unwrap_or(text)
}

fn trim_suffix<'a>(suffix: Str<'a>, text: Str<'a>) -> Str<'a> {
    text.strip_suffix(suffix).unwrap_or(text)
}

/// A negative length keeps the end.
fn truncate(Int(length): Int, text: Str<'_>) -> Str<'_> {
    let kept = usize::try_from(length.unsigned_abs()).map_or(text.len(), |n| n.min(text.len()));
    if length < 0 { &text[text.len() - kept..] } else { &text[..kept] }
}

/// An end that is out of range means the end of the text, unless the start is negative too.
fn substring(Int(start): Int, Int(end): Int, text: Str<'_>) -> Result<Str<'_>> {
    let part = match (usize::try_from(start), usize::try_from(end)) {
        (Ok(start), end) => text.get(start..end.map_or(text.len(), |end| end.min(text.len()))),
        (Err(_), end) => end.ok().and_then(|end| text.get(..end)),
    };
    part.ok_or_else(|| {
        Error::new(format!("{start} to {end} is not a range in a string of {} bytes", text.len()))
    })
}

fn repeat<'a>(cx: Context<'a>, count: Int, text: Str<'a>) -> Result<Vec<u8>> {
    let count = not_negative(count, "count")?;
    cx.check_room(count.saturating_mul(text.len()))?;
    Ok(text.repeat(count))
}

fn indent<'a>(cx: Context<'a>, width: Int, text: Str<'a>) -> Result<Str<'a>> {
    Ok(&indent_on_new_line(cx, width, text)?[1..])
}

/// Pads every line, the empty ones too.
fn indent_on_new_line<'a>(cx: Context<'a>, width: Int, text: Str<'a>) -> Result<Str<'a>> {
    let width = not_negative(width, "width")?;
    let lines = memchr_iter(b'\n', text).count() + 1;
    let size = lines.saturating_mul(width).saturating_add(text.len() + 1);
    cx.reserve(size)?;
    cx.spend(lines)?;
    let indented = cx.bump().alloc_slice_fill_copy(size, b' ');
    let (mut start, mut place) = (0, 0);
    for end in memchr_iter(b'\n', text).chain([text.len()]) {
        let line = &text[start..end];
        indented[place] = b'\n';
        place += 1 + width;
        indented[place..place + line.len()].copy_from_slice(line);
        place += line.len();
        start = end + 1;
    }
    Ok(indented)
}

fn not_negative(Int(number): Int, what: &str) -> Result<usize> {
    usize::try_from(number).map_err(|_| Error::new(format!("the {what} {number} is negative")))
}

/// An empty `old` matches before each character and at the end.
fn replace<'a>(cx: Context<'a>, old: Str<'a>, new: Str<'a>, text: Str<'a>) -> Result<Str<'a>> {
    cx.spend_characters(old.len())?;
    if old.is_empty() {
        let places = char_spans(text).map(|(span, _)| span.start).chain([text.len()]);
        return replace_at(cx, places, 0, new, text);
    }
    match scan::find_text(text, old) {
        None => Ok(text),
        Some(_) => replace_at(cx, memmem::find_iter(text, old), old.len(), new, text),
    }
}

fn replace_at<'a>(
    cx: Context<'a>,
    places: impl Iterator<Item = usize>,
    old_length: usize,
    new: Str<'a>,
    text: Str<'a>,
) -> Result<Str<'a>> {
    cx.build_string(|out| {
        let mut copied = 0;
        for place in places {
            cx.spend(1)?;
            cx.check_room(out.len() + new.len())?;
            out.extend_from_slice(&text[copied..place]);
            out.extend_from_slice(new);
            copied = place + old_length;
        }
        out.extend_from_slice(&text[copied..]);
        Ok(())
    })
}

/// Takes each byte for a Latin-1 character, so it garbles other text once it finds a space.
fn no_space<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    cx.spend(text.len() / 4)?;
    let characters = text.iter().map(|&byte| char::from(byte));
    if !characters.clone().any(char::is_whitespace) {
        return Ok(text);
    }
    cx.build_string(|out| {
        characters.filter(|c| !c.is_whitespace()).for_each(|c| push_char(out, c));
        Ok(())
    })
}
