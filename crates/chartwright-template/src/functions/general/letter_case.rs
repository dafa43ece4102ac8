//! Changing the case of letters. Invalid bytes become U+FFFD.

use crate::format::unicode::{
    chars, is_lower, is_title, is_upper, push_char, to_lower, to_title, to_upper,
};
use crate::{Context, Function, Result, Str, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("lower", lower),
    function!("swapcase", swap_case),
    function!("title", title),
    function!("untitle", untitle),
    function!("upper", upper),
];

fn upper<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    change_all(cx, text, <[u8]>::make_ascii_uppercase, to_upper)
}

fn lower<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    change_all(cx, text, <[u8]>::make_ascii_lowercase, to_lower)
}

fn title<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    let separates = |c: char| match c {
        ..='\x7F' => !(c.is_ascii_alphanumeric() || c == '_'),
        _ => c.is_whitespace(),
    };
    change_each(cx, text, |before, c| if separates(before) { to_title(c) } else { c })
}

fn untitle<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    change_each(cx, text, |before, c| if before.is_whitespace() { to_lower(c) } else { c })
}

fn swap_case<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    change_each(cx, text, |before, c| match is_lower(c) {
        true if before.is_whitespace() => to_title(c),
        true => to_upper(c),
        false if is_upper(c) || is_title(c) => to_lower(c),
        false => c,
    })
}

fn change_all<'a>(
    cx: Context<'a>,
    text: Str<'a>,
    change_ascii: fn(&mut [u8]),
    change: fn(char) -> char,
) -> Result<Str<'a>> {
    if !text.is_ascii() {
        return change_each(cx, text, |_, character| change(character));
    }
    cx.reserve(text.len())?;
    let copy = cx.bump().alloc_slice_copy(text);
    change_ascii(copy);
    Ok(copy)
}

/// `change` is given the character before, which at the start is a space, and the one to change.
fn change_each<'a>(
    cx: Context<'a>,
    text: Str<'a>,
    change: impl Fn(char, char) -> char,
) -> Result<Str<'a>> {
    cx.spend(text.len())?;
    cx.check_room(text.len())?;
    cx.build_string(|out| {
        let mut before = ' ';
        for character in chars(text) {
            push_char(out, change(before, character));
            before = character;
        }
        Ok(())
    })
}
