//! The JSON, YAML and TOML files in a ConfigMap or a Secret.

use chartwright_yaml::{Document, ErrorKind, ReadOptions};

use super::json;
use super::strings::Decoded;
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::object::Object;
use crate::phrases::quoted;
use crate::reason::Reason;

/// These start a placeholder that another program fills in before the file is read.
const PLACEHOLDERS: [&str; 7] = ["{{", "{%", "<%", "${", "$(", "%{", "#{"];
/// The programs that read these files allow more than JSON does.
const LENIENT_JSON: [&str; 4] = ["appsettings", "devcontainer", "jsconfig", "tsconfig"];
/// This bounds the stack that reading takes.
const DEEPEST_NESTING: usize = 200;

pub(super) struct SyntaxError {
    /// The place to edit.
    pub offset: usize,
    /// Where the reader gave up, which may be later.
    pub noticed: usize,
    pub reason: String,
    pub help: Option<&'static str>,
}

impl SyntaxError {
    pub fn new(offset: usize, reason: &str, help: &'static str) -> SyntaxError {
        SyntaxError { offset, noticed: offset, reason: reason.to_owned(), help: Some(help) }
    }
}

pub(super) fn unreadable(object: &Object<'_>) -> Vec<Finding> {
    if !object.group().is_empty() || !matches!(object.kind, "ConfigMap" | "Secret") {
        return Vec::new();
    }
    let sections = ["data", "stringData", "binaryData"].map(|key| object.root.get(key));
    sections.into_iter().flat_map(Field::entries).filter_map(|(_, file)| finding(file)).collect()
}

fn finding(file: Field<'_>) -> Option<Finding> {
    let name = file.key();
    let (format, read): (_, fn(&str) -> Option<SyntaxError>) = match name.rsplit_once('.')?.1 {
        "json" if LENIENT_JSON.iter().any(|start| name.starts_with(start)) => return None,
        "json" => ("JSON", json::syntax_error),
        "yaml" | "yml" => ("YAML", yaml_error),
        "toml" => ("TOML", toml_error),
        _ => return None,
    };
    let decoded = Decoded::of(file)?;
    let text = decoded.text().trim_start_matches('\u{feff}');
    let error = read(text).filter(|error| !is_template(text, error))?;

    let mut finding = Finding::new(
        Reason::InvalidFile,
        file,
        format!("{} is not {format}: {}", quoted(name), error.reason),
    );
    finding.span = Some(decoded.span_at(decoded.text().len() - text.len() + error.offset));
    finding.help = error.help.map(str::to_owned);
    let line = text.bytes().take(error.offset).filter(|&byte| byte == b'\n').count() + 1;
    Some(finding.at_fault(SourceOfFault::Syntax).note(format!("that is line {line} of the file")))
}

fn yaml_error(text: &str) -> Option<SyntaxError> {
    let error = Document::parse_all(text, ReadOptions::new().max_depth(DEEPEST_NESTING)).err()?;
    // Tags and the kinds of key are the application's matter.
    (error.kind() == ErrorKind::Syntax).then(|| SyntaxError {
        help: error.help(),
        ..SyntaxError::new(error.offset(), error.message(), "")
    })
}

fn toml_error(text: &str) -> Option<SyntaxError> {
    let error = toml::de::DeTable::parse(text).err()?;
    Some(SyntaxError { help: None, ..SyntaxError::new(error.span()?.start, error.message(), "") })
}

/// Whether a placeholder may account for the error: one on its line, or one that starts any line
/// and so may stand for whole entries.
fn is_template(text: &str, error: &SyntaxError) -> bool {
    let is_on_line_of = |offset: usize| {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let line = &text[start..before.len() + after.find('\n').unwrap_or(after.len())];
        PLACEHOLDERS.iter().any(|it| line.contains(it))
    };
    let starts_with_placeholder = |text: &str| {
        let text = text.trim_start();
        PLACEHOLDERS.iter().any(|it| text.starts_with(it)) || is_bare_placeholder(text)
    };
    // A comma is left over or missing whatever the strings on its line hold.
    let is_at_comma = text.as_bytes().get(error.offset) == Some(&b',');
    let rest = &text[text.floor_char_boundary(error.noticed)..];
    (!is_at_comma && error.offset == error.noticed && is_on_line_of(error.offset))
        || starts_with_placeholder(rest)
        || is_capital_word(rest)
        || text.lines().any(starts_with_placeholder)
}

/// Such as `$PORT`, `@PORT@`, `%PORT%`, `<PORT>` and `__PORT__`.
fn is_bare_placeholder(text: &str) -> bool {
    let name = text.trim_start_matches(['$', '@', '%', '<', '_']);
    name.len() < text.len() && is_capital_word(name)
}

/// Such as `DB_PORT`, which a start script replaces.
fn is_capital_word(text: &str) -> bool {
    let word = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next();
    word.is_some_and(|word| {
        word.len() > 1
            && word.starts_with(|it: char| it.is_ascii_uppercase())
            && !word.contains(char::is_lowercase)
    })
}
