//! Fitting text into a width, which counts bytes.

use memchr::{memchr, memrchr};

use crate::format::unicode::push_char;
use crate::{Context, Function, Int, Result, Str, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("abbrev", abbreviate),
    function!("abbrevboth", abbreviate_both),
    function!("initials", initials),
    function!("wrap", wrap),
    function!("wrapWith", wrap_with),
];

const ELLIPSIS: &[u8] = b"...";

fn size(Int(number): Int) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}

fn abbreviate(width: Int, text: Str<'_>) -> Vec<u8> {
    abbreviate_both(Int(0), width, text)
}

/// Shows the part from `offset` on, with dots for what is cut. Too small a width cuts nothing.
fn abbreviate_both(offset: Int, width: Int, text: Str<'_>) -> Vec<u8> {
    let (offset, width) = (size(offset), size(width));
    let narrowest = if offset > 0 { 7 } else { 4 };
    if width < narrowest || text.len() <= width {
        return text.to_vec();
    }
    let room = width - ELLIPSIS.len();
    match offset.min(text.len() - room) {
        // Dots in place of so few bytes would save nothing.
        ..=4 => [&text[..room], ELLIPSIS].concat(),
        start if start + room == text.len() => [ELLIPSIS, &text[start..]].concat(),
        start => [ELLIPSIS, &text[start..start + room - ELLIPSIS.len()], ELLIPSIS].concat(),
    }
}

/// The first byte of each word, taken for a Latin-1 character.
fn initials<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    cx.spend(text.len() / 4)?;
    cx.build_string(|out| {
        let words = text.split(|&byte| char::from(byte).is_whitespace());
        words.filter_map(<[u8]>::first).for_each(|&byte| push_char(out, byte.into()));
        Ok(())
    })
}

fn wrap<'a>(cx: Context<'a>, width: Int, text: Str<'a>) -> Result<Str<'a>> {
    break_lines(cx, width, b"\n", LongWords::Keep, text)
}

fn wrap_with<'a>(cx: Context<'a>, width: Int, newline: Str<'a>, text: Str<'a>) -> Result<Str<'a>> {
    break_lines(cx, width, if newline.is_empty() { b"\n" } else { newline }, LongWords::Cut, text)
}

#[derive(Clone, Copy)]
enum LongWords {
    Keep,
    Cut,
}

/// Breaks at spaces only. A line break that is already there counts as part of a word.
fn break_lines<'a>(
    cx: Context<'a>,
    width: Int,
    newline: Str<'a>,
    long_words: LongWords,
    mut rest: Str<'a>,
) -> Result<Str<'a>> {
    let width = size(width).max(1);
    cx.build_string(|out| {
        while rest.len() > width {
            cx.spend(1)?;
            if let [b' ', after @ ..] = rest {
                rest = after;
                continue;
            }
            let (end, next) = match (memrchr(b' ', &rest[..=width]), long_words) {
                (Some(space), _) => (space, space + 1),
                (None, LongWords::Cut) => (width, width),
                (None, LongWords::Keep) => match memchr(b' ', rest) {
                    Some(space) => (space, space + 1),
                    None => break,
                },
            };
            cx.check_room(out.len() + end + newline.len())?;
            out.extend_from_slice(&rest[..end]);
            out.extend_from_slice(newline);
            rest = &rest[next..];
        }
        out.extend_from_slice(rest);
        Ok(())
    })
}
