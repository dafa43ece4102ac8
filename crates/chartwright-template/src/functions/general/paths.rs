//! Paths with forward slashes. The `os` forms are the same, as they are for Helm on Unix, so that a
//! chart renders alike everywhere.

use memchr::memrchr;

use crate::{Context, Function, Result, Str, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("base", base),
    function!("clean", clean),
    function!("dir", directory),
    function!("ext", extension),
    function!("isAbs", is_absolute),
    function!("osBase", base),
    function!("osClean", clean),
    function!("osDir", directory),
    function!("osExt", extension),
    function!("osIsAbs", is_absolute),
];

fn is_absolute(path: Str<'_>) -> bool {
    path.starts_with(b"/")
}

/// The path up to and with its last slash, and the rest.
fn split_last(path: Str<'_>) -> (Str<'_>, Str<'_>) {
    path.split_at(memrchr(b'/', path).map_or(0, |slash| slash + 1))
}

fn base(path: Str<'_>) -> Str<'_> {
    match path.iter().rposition(|&byte| byte != b'/') {
        Some(last) => split_last(&path[..=last]).1,
        None if path.is_empty() => b".",
        None => b"/",
    }
}

fn directory(cx: Context<'_>, path: Str<'_>) -> Result<Vec<u8>> {
    clean(cx, split_last(path).0)
}

fn extension(path: Str<'_>) -> Str<'_> {
    let (_, name) = split_last(path);
    &name[memrchr(b'.', name).unwrap_or(name.len())..]
}

/// Resolves `.`, `..` and doubled slashes in the text alone.
fn clean(cx: Context<'_>, path: Str<'_>) -> Result<Vec<u8>> {
    cx.spend(path.len() / 4)?;
    let mut names = Vec::new();
    for name in path.split(|&byte| byte == b'/') {
        match name {
            b"" | b"." => {}
            b".." if names.pop_if(|last| *last != b"..").is_some() || is_absolute(path) => {}
            _ => names.push(name),
        }
        cx.check_room(size_of_val(names.as_slice()))?;
    }
    Ok(match names.join(&b'/') {
        relative if is_absolute(path) => [b"/".as_slice(), &relative].concat(),
        relative if relative.is_empty() => b".".to_vec(),
        relative => relative,
    })
}
