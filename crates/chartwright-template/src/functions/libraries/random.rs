//! Random text and numbers, all drawn from the render's generator.

use base64::prelude::{BASE64_STANDARD, Engine};
use data_encoding::HEXLOWER;
use rand::seq::SliceRandom;
use rand::{Rng, RngCore};

use crate::format::unicode;
use crate::{Context, Error, Function, Int, Result, Str, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("randAlphaNum", |cx, n| text(cx, n, u8::is_ascii_alphanumeric)).random(),
    function!("randAlpha", |cx, n| text(cx, n, u8::is_ascii_alphabetic)).random(),
    function!("randNumeric", |cx, n| text(cx, n, u8::is_ascii_digit)).random(),
    function!("randAscii", |cx, n| text(cx, n, |_| true)).random(),
    function!("randBytes", base64_bytes).random(),
    function!("randInt", integer).random(),
    function!("shuffle", shuffle).random(),
    function!("uuidv4", uuid).random(),
];

pub(super) fn bytes<const N: usize>(cx: Context<'_>) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    cx.random()?.fill_bytes(&mut bytes);
    Ok(bytes)
}

/// Printable ASCII that `is_wanted` accepts. A negative length counts as 0.
fn text(cx: Context<'_>, length: Int, is_wanted: fn(&u8) -> bool) -> Result<Vec<u8>> {
    let length = usize::try_from(length.0).unwrap_or(0);
    cx.check_room(length)?;
    cx.spend(length)?;
    let alphabet: Vec<u8> = (b' '..=b'~').filter(is_wanted).collect();
    let mut random = cx.random()?;
    Ok((0..length).filter_map(|_| alphabet.choose(&mut *random).copied()).collect())
}

fn base64_bytes(cx: Context<'_>, count: Int) -> Result<String> {
    let count = usize::try_from(count.0).map_err(|_| Error::new("the count is negative"))?;
    cx.check_room(count.saturating_mul(2))?;
    cx.spend(count / 8)?;
    let mut bytes = vec![0; count];
    cx.random()?.fill_bytes(&mut bytes);
    Ok(BASE64_STANDARD.encode(bytes))
}

/// From `low` up to but not including `high`.
fn integer(cx: Context<'_>, Int(low): Int, Int(high): Int) -> Result<Int> {
    let width = high.wrapping_sub(low);
    if width <= 0 {
        return Err(Error::new(format!("cannot choose a number from {low} up to {high}")));
    }
    Ok(Int(low.wrapping_add(cx.random()?.gen_range(0..width))))
}

fn shuffle(cx: Context<'_>, text: Str<'_>) -> Result<String> {
    cx.check_room(text.len().saturating_mul(size_of::<char>()))?;
    cx.spend(text.len())?;
    let mut characters: Vec<char> = unicode::chars(text).collect();
    characters.shuffle(&mut *cx.random()?);
    Ok(characters.into_iter().collect())
}

fn uuid(cx: Context<'_>) -> Result<String> {
    let mut id: [u8; 16] = bytes(cx)?;
    // The version and the variant of RFC 9562.
    id[6] = 0x40 | id[6] & 0x0f;
    id[8] = 0x80 | id[8] & 0x3f;
    let groups = [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| HEXLOWER.encode(&id[group]));
    Ok(groups.join("-"))
}
