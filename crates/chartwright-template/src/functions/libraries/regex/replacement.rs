//! Replacement texts, with `$1`, `${name}` and `$$`.

use bstr::ByteSlice;

use super::Regex;
use crate::format::unicode;

pub(super) enum Part<'t> {
    Text(&'t [u8]),
    /// The first of these groups that took part in the match. Several groups may share a name.
    Groups(Vec<usize>),
}

pub(super) fn parse<'t>(regex: &Regex, mut template: &'t [u8]) -> Vec<Part<'t>> {
    let mut parts = Vec::new();
    while let Some((text, rest)) = template.split_once_str("$") {
        parts.push(Part::Text(text));
        if let Some((name, rest)) = split_name(rest) {
            parts.push(Part::Groups(groups_called(regex, name)));
            template = rest;
        } else {
            parts.push(Part::Text(b"$"));
            template = rest.strip_prefix(b"$").unwrap_or(rest);
        }
    }
    parts.push(Part::Text(template));
    parts
}

/// The name is as long as it can be: `$1x` asks for a group called `1x`.
fn split_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (text, closer) = match text.strip_prefix(b"{") {
        Some(braced) => (braced, "}"),
        None => (text, ""),
    };
    let is_name_char = |&c: &char| c == '_' || unicode::is_letter(c) || unicode::is_digit(c);
    let name_chars = text.chars().take_while(is_name_char);
    let (name, rest) = text.split_at(name_chars.map(char::len_utf8).sum());
    let rest = rest.strip_prefix(closer.as_bytes())?;
    (!name.is_empty()).then_some((name, rest))
}

fn groups_called(regex: &Regex, name: &[u8]) -> Vec<usize> {
    let is_padded = name.len() > 1 && name.starts_with(b"0");
    if let (false, Ok(number)) = (is_padded, name.to_str_lossy().parse()) {
        return vec![number];
    }
    (1..)
        .zip(&regex.group_names)
        .filter(|(_, own)| own.as_ref().is_some_and(|own| own.as_bytes() == name))
        .map(|(number, _)| number)
        .collect()
}
