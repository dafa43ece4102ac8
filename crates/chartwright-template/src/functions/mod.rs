//! The functions that templates can call, by name.

mod builtin;
mod general;
pub mod libraries;
pub mod serialization;

use std::sync::LazyLock;

use foldhash::HashMap;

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

static BY_NAME: LazyLock<HashMap<&'static [u8], Callee>> = LazyLock::new(|| {
    let special = [
        ("and", Callee::And),
        ("or", Callee::Or),
        ("include", Callee::Include),
        ("tpl", Callee::Tpl),
    ];
    let families =
        [builtin::FAMILIES, general::FAMILIES, libraries::FAMILIES, serialization::FAMILIES];
    let plain = families.into_iter().flatten().flat_map(|family| family.iter());
    let named = plain.map(|function| (function.name(), Callee::Plain(function))).chain(special);
    let mut by_name = HashMap::with_capacity_and_hasher(256, Default::default());
    by_name.extend(named.map(|(name, callee)| (name.as_bytes(), callee)));
    by_name
});

pub(crate) fn find(name: &[u8]) -> Option<Callee> {
    BY_NAME.get(name).copied()
}

/// The name of a built-in function, free of the text that it was read from. Any other is empty.
pub(crate) fn static_name(name: &[u8]) -> &'static str {
    BY_NAME.get_key_value(name).and_then(|(name, _)| str::from_utf8(name).ok()).unwrap_or_default()
}

/// Refuses a file that names a function which this render does not have, even if it is never called.
pub(crate) fn check_calls(file: File<'_>, host: &Host, sprig_only: bool) -> Result<()> {
    let name_at = |span: Span| String::from_utf8_lossy(span.of(file.text));
    let exists = |span: Span| match find(span.of(file.text)) {
        Some(Callee::Plain(function)) => function.exists_in(host.helm),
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
            error.with_help("a dot is missing before it")
        }
        (_, Some(Callee::Plain(function))) if !function.exists_in(host.helm) => {
            error.with_help(format!("Helm {} does not have it", host.helm.full_version()))
        }
        _ => nearest::suggest(error, name, BY_NAME.keys().copied()),
    }
}
