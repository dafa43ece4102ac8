//! kubectl's JSONPath templates: text with `{.path}`, `{"literal"}` and `{range .path}…{end}`.

use chartwright_yaml::{Tree, TreeData};

use super::selection::{find_outside_quotes, select};
use crate::{Error, Result};

const MAX_NESTED_RANGES: usize = 32;

enum Piece<'t> {
    Text(String),
    Print(&'t str),
    Range(&'t str, Vec<Piece<'t>>),
}

pub(super) fn evaluate(template: &str, values: &Tree) -> Result<String> {
    let mut output = String::new();
    let written = parse(&mut &*template, 0).and_then(|pieces| write(&pieces, values, &mut output));
    written.map_err(|reason| Error::invalid(format!("in the JSONPath {template:?}: {reason}")))?;
    Ok(output)
}

/// Reads up to the `{end}` of this depth, or to the end of the template.
fn parse<'t>(rest: &mut &'t str, depth: usize) -> std::result::Result<Vec<Piece<'t>>, String> {
    if depth > MAX_NESTED_RANGES {
        return Err(format!("more than {MAX_NESTED_RANGES} ranges are nested"));
    }
    let mut pieces = Vec::new();
    while let Some((text, tail)) = rest.split_once('{') {
        pieces.push(Piece::Text(text.to_owned()));
        let close = find_outside_quotes(tail, '}').ok_or("a `{` is not closed")?;
        let action = tail[..close].trim();
        *rest = &tail[close + 1..];
        pieces.push(match action.strip_prefix("range ") {
            Some(path) => Piece::Range(path.trim(), parse(rest, depth + 1)?),
            None if action == "end" && depth > 0 => return Ok(pieces),
            None if action.starts_with(['"', '\'']) => Piece::Text(literal(action)?),
            None => Piece::Print(action),
        });
    }
    pieces.push(Piece::Text(std::mem::take(rest).to_owned()));
    Ok(pieces)
}

fn literal(quoted: &str) -> std::result::Result<String, String> {
    let json = format!("\"{}\"", quoted.get(1..quoted.len() - 1).unwrap_or_default());
    serde_json::from_str(&json).map_err(|_| format!("{quoted} is not a string"))
}

fn write(
    pieces: &[Piece<'_>],
    current: &Tree,
    output: &mut String,
) -> std::result::Result<(), String> {
    for piece in pieces {
        match piece {
            Piece::Text(text) => output.push_str(text),
            Piece::Print(path) => {
                let texts = select(path, current)?.into_iter().map(print);
                output.push_str(&Vec::from_iter(texts).join(" "));
            }
            Piece::Range(path, body) => {
                for item in select(path, current)? {
                    write(body, item, output)?;
                }
            }
        }
    }
    Ok(())
}

fn print(tree: &Tree) -> String {
    match &tree.data {
        TreeData::String(text) => String::from_utf8_lossy(text).into_owned(),
        _ => serde_json::json!(tree).to_string(),
    }
}
