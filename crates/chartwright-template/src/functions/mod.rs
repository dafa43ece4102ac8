//! The functions that templates can call, by name.

mod builtin;
mod general;
#[cfg(any(test, not(all(feature = "crypto", feature = "toml"))))]
mod left_out;
pub mod libraries;
pub mod serialization;
mod table;

pub(crate) use table::FunctionId;

use crate::exec::File;
use crate::syntax::{Callee, Span, Term};
use crate::{Error, ErrorKind, Host, Result, nearest};

/// What Helm adds to Sprig's functions.
const HELMS_OWN: &[&str] = &[
    "fromJsonArray",
    "fromToml",
    "fromYaml",
    "fromYamlArray",
    "include",
    "lookup",
    "mustToToml",
    "mustToYaml",
    "required",
    "toToml",
    "toYaml",
    "toYamlPretty",
    "tpl",
];

/// The functions that the engine runs itself.
const SPECIAL: [(&str, Callee); 4] =
    [("and", Callee::And), ("or", Callee::Or), ("include", Callee::Include), ("tpl", Callee::Tpl)];

/// The name of every built-in function, of any Helm.
pub fn names() -> impl Iterator<Item = &'static str> {
    table::names().chain(SPECIAL.map(|(name, _)| name))
}

pub(crate) fn find(name: &[u8]) -> Option<Callee> {
    find_with_name(name).map(|(_, callee)| callee)
}

/// The name of a built-in function, free of the text that it was read from. Any other is empty.
pub(crate) fn static_name(name: &[u8]) -> &'static str {
    find_with_name(name).map_or("", |(name, _)| name)
}

#[inline]
fn find_with_name(name: &[u8]) -> Option<(&'static str, Callee)> {
    let plain = || FunctionId::named(name).map(|id| (id.function().name(), Callee::Plain(id)));
    SPECIAL.into_iter().find(|(special, _)| special.as_bytes() == name).or_else(plain)
}

/// Refuses a file that names a function which this render does not have, even if it is never called.
pub(crate) fn check_calls(file: File<'_>, host: &Host, sprig_only: bool) -> Result<()> {
    let name_at = |span: Span| String::from_utf8_lossy(span.of(file.text));
    let exists = |span: Span| match find(span.of(file.text)) {
        Some(Callee::Plain(id)) => id.function().exists_in(host.helm),
        _ => host.functions.contains_key(&*name_at(span)),
    };
    let mut missing = file.template.uncertain_functions.iter().copied().find(|&span| !exists(span));
    if sprig_only && missing.is_none() {
        let calls = file
            .template
            .operands
            .iter()
            .filter(|operand| matches!(operand.term, Term::Function(_)));
        missing =
            calls.map(|call| call.term_span()).find(|&span| HELMS_OWN.contains(&&*name_at(span)));
    }
    missing.map_or(Ok(()), |span| Err(undefined(span.of(file.text), host).at(span)))
}

fn undefined(name: &[u8], host: &Host) -> Error {
    let message = format!("function \"{}\" not defined", String::from_utf8_lossy(name));
    let error = Error::of_kind(ErrorKind::Syntax, message);
    match (name, find(name)) {
        (b"env" | b"expandenv", _) => {
            error.with_help("charts cannot read the environment: pass it in as a value")
        }
        (b"Values" | b"Release" | b"Chart" | b"Files" | b"Capabilities" | b"Template", _) => {
            let meant = format!(".{}", String::from_utf8_lossy(name));
            error.with_help("a dot is missing before it").with_meant(meant)
        }
        (_, Some(Callee::Plain(id))) if !id.function().exists_in(host.helm) => {
            error.with_help(format!("Helm {} does not have it", host.helm.full_version()))
        }
        _ => nearest::suggest(error, name, names().map(str::as_bytes)),
    }
}
